//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// claimsOn records an enforced claim on one line of a document, which rests on limit.go.
func claimsOn(t *testing.T, doc, text string, line int) *sandbox {
	t.Helper()
	s := claimsStale(t)
	must(t, os.RemoveAll(s.path(".claims")))
	s.write(doc, text)
	s.write("limit.go", "const Limit = 12\n")
	s.run("claims", "init")
	s.run("claims", "record", "--enforce", "--doc", doc, "--doc-line", fmt.Sprint(line), "--code-file", "limit.go", "--code-line", "1")
	return s
}

func TestClaimsStampAfterBannersWereMerged(t *testing.T) {
	const guide = "---\ntitle: Kiln\n---\nIt holds twelve shelves.\n\nIts glaze is celadon.\n"
	for _, c := range []struct{ name, style, layout, words string }{
		{"visible", "merge", "visible", ""},
		{"in a comment, with the base", "diff3", "comment", ""},
		{"with the author's words", "merge", "visible", "A new first line.\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := claimsOn(t, "guide.md", guide, 4)
			s.write("glaze.go", "const Glaze = 1\n")
			s.run("claims", "record", "--enforce", "--doc", "guide.md", "--doc-line", "6", "--code-file", "glaze.go", "--code-line", "1")
			commit := func() {
				s.try("", "claims", "check", "--write", "--layout", c.layout)
				s.git("add", "-A")
				s.git("commit", "-qm", "a")
			}
			commit()
			s.git("checkout", "-qb", "other")
			s.write("guide.md", strings.Replace(guide, "It holds", c.words+"It holds", 1))
			must(t, os.Remove(s.path("glaze.go")))
			commit()
			s.git("checkout", "-q", "-")
			claimsEdit(s, "limit.go", "12", "16")
			commit()
			merge := s.command("git", "-c", "merge.conflictStyle="+c.style, "merge", "other")
			_ = merge.Run()
			conflicted := s.read("guide.md")
			wantContains(t, conflicted, "<<<<<<<")

			got := s.try("", "claims", "check", "--write")
			if c.words != "" {
				if wantContains(t, got.stderr, "guide.md:", "merge conflict"); s.read("guide.md") != conflicted {
					t.Errorf("it became:\n%s", s.read("guide.md"))
				}
				return
			}
			wantLacks(t, s.read("guide.md"), "<<<<<<<", "=======", ">>>>>>>", "|||||||")
			wantContains(t, s.read("guide.md"), "2 suspect claim(s)")
			claimsEdit(s, "limit.go", "16", "12")
			s.write("glaze.go", "const Glaze = 1\n")
			if s.run("claims", "check", "--write"); s.read("guide.md") != guide {
				t.Errorf("once cleared it is:\n%s", s.read("guide.md"))
			}
		})
	}
}

func TestClaimsWriteBareLinesOnlyForPeople(t *testing.T) {
	const script = "# It holds twelve shelves.\necho fired\n"
	for _, c := range []struct {
		doc, first string
		mode       os.FileMode
		stamped    bool
	}{
		{"fire", "", 0o755, false},
		{"fire", "", 0o644, false},
		{"INSTALL", "", 0o755, false},
		{"fire.unknown", "", 0o644, false},
		{"fire", "#!/usr/bin/env guile\n", 0o755, false},
		{"fire", "#!/usr/share/bin/osascript\n", 0o755, false},
		{"fire", "#!/usr/bin/env groovysh\n", 0o755, false},
		{"fire.d", "#!/bin/sh\n", 0o755, false},
		{"fire.md", "#!/bin/sh\n", 0o755, false},
		{"fire.m", "% a function\n", 0o644, false},
		{"fire.m", "// a class\n", 0o644, true},
		{"fire", "#!/usr/bin/env -S python3.12 -u\n", 0o755, true},
		{"INSTALL", "", 0o644, true},
		{"notes.txt", "", 0o755, true},
	} {
		s := claimsOn(t, c.doc, c.first+script, 1+strings.Count(c.first, "\n"))
		must(t, os.Chmod(s.path(c.doc), c.mode))
		claimsEdit(s, "limit.go", "12", "16")
		got := s.try("", "claims", "check", "--write")
		if stamped := s.read(c.doc) != c.first+script; stamped != c.stamped || got.status != 2 || strings.Contains(got.stderr, "no banner was written") == stamped {
			t.Errorf("%s, mode %v: status %d, %q, and now:\n%s", c.doc, c.mode, got.status, got.stderr, s.read(c.doc))
		}
	}
}

func TestClaimsStampNoScriptThroughALink(t *testing.T) {
	const script = "# It holds twelve shelves.\necho fired\n"
	s := claimsOn(t, "NOTES.md", "It holds twelve shelves.\n", 1)
	s.write("fire.sh", script)
	claimsSwap(s, "NOTES.md", claimsLinkTo("fire.sh"))
	claimsEdit(s, "limit.go", "12", "16")
	wantContains(t, s.try("", "claims", "check", "--write").stderr, "NOTES.md: is a link to fire.sh")
	if s.read("fire.sh") != script {
		t.Errorf("it became:\n%s", s.read("fire.sh"))
	}
}

func TestClaimsTellTheModelNothingOfAPrivateFile(t *testing.T) {
	s := claimsOn(t, "NOTES.md", "export DB_HOST = example\n", 1)
	s.write(".env", "export DB_HOST = internal9\n")
	claimsSwap(s, "NOTES.md", claimsLinkTo(".env"))
	told := s.hook("claude", "PreToolUse", fields{"tool_name": "Read", "tool_input": fields{"file_path": "NOTES.md"}}).Model
	wantContains(t, told, "doc:changed")
	wantLacks(t, told, "internal9")
}

func TestClaimsBringNoOtherFilesTextIntoADocument(t *testing.T) {
	s := claimsOn(t, "NOTES.md", "export DB_HOST = example\n", 1)
	s.write(".env", "export DB_HOST = internal9\n")
	records, err := filepath.Glob(s.path(".claims/claims/*.json"))
	must(t, err)
	claimsEdit(s, records[0], "NOTES.md", ".env")
	told := s.hook("claude", "PreToolUse", fields{"tool_name": "Read", "tool_input": fields{"file_path": "NOTES.md"}}).Model
	s.try("", "claims", "check", "--write")
	for _, text := range []string{told, s.read("NOTES.md")} {
		wantContains(t, text, "doc:changed")
		wantLacks(t, text, "internal9")
	}
}

func TestClaimsStoreNoSecret(t *testing.T) {
	token := "ghp_" + strings.Repeat("aB3x", 9)
	s := claimsOn(t, "README.md", "It holds twelve shelves.\n\nOne for the token.\n\nOne for its name.\n\nOne for the next line.\n", 1)
	s.write(".gitignore", ".env\n")
	s.write(".env", "GITHUB_TOKEN="+token+"\nDB_HOST=internal9\n")
	s.write("ci.sh", "RETRIES=3\nGITHUB_TOKEN="+token+"\nWAIT=5\n")
	record := func(line string, code ...string) string {
		return s.try("", append([]string{"claims", "record", "--doc", "README.md", "--doc-line", line}, code...)...).stderr
	}
	wantContains(t, record("3", "--code-file", ".env", "--code-line", "1"), ".env:1", "secret")
	wantContains(t, record("3", "--code-file", ".env", "--code-line", "2"), "git ignores .env")
	wantContains(t, record("3", "--code-file", "ci.sh", "--code-quote", token[4:20]), "ci.sh:2", "secret")
	wantContains(t, record("3", "--verifier", "command:GITHUB_TOKEN="+token+" make"), "secret")
	if failed := record("3", "--code-file", "ci.sh", "--code-line", "1") + record("5", "--code-file", "ci.sh", "--code-quote", "GITHUB_TOKEN") +
		record("7", "--code-file", "ci.sh", "--code-line", "3"); failed != "" {
		t.Errorf("beside a secret: %s", failed)
	}
	wantContains(t, s.run("claims", "check"), `"total":4,`, `"code":{"ambiguous":0,"changed":0,"moved":0,"orphaned":0,"unchanged":4}`)
	for _, text := range claimsFiles(s) {
		if strings.Contains(text, `"selectors"`) {
			wantLacks(t, text, "ghp_", "aB3x", "internal9")
		}
	}
}

func TestClaimsQuoteNoIgnoredFileInOrBesideASubmodule(t *testing.T) {
	s := claimsOn(t, "README.md", "It holds twelve shelves.\n\nOne for the part.\n\nOne for the host.\n", 1)
	for _, folder := range []string{"", "part/", "plain/"} {
		s.write(folder+".gitignore", ".env\n")
		s.write(folder+".env", "DB_HOST=internal9\n")
		s.write(folder+"notes.md", "It has a host of its own.\n")
	}
	for _, args := range []string{"-C part init", "-C part add .", "-C part -c user.name=a -c user.email=a@example.com commit -m a", "add part"} {
		must(t, s.command("git", strings.Fields(args)...).Run())
	}
	const inPart = `{"doc":"README.md","docLine":3,"codeFile":"part/notes.md","codeLine":1}`
	for _, file := range []string{".env", "part/.env"} {
		batch := `[` + inPart + `,{"doc":"README.md","docLine":5,"codeFile":"` + file + `","codeLine":1}]`
		wantContains(t, s.try(batch, "claims", "record", "--from-file", "-").stderr, "git ignores "+file)
	}
	above := strings.Fields("claims record --cwd plain --store-dir ../.claims --doc notes.md --doc-line 1 --code-file .env --code-line 1")
	wantContains(t, s.try("", above...).stderr, "git ignores .env")
	wantContains(t, s.try(`[`+inPart+`]`, "claims", "record", "--from-file", "-").stdout, `"count":1`)
}

func TestClaimsRefuseAGlobThatExplodes(t *testing.T) {
	glob := strings.Repeat("{,}", 40) + "x"
	wantContains(t, claimsStale(t).try("", "claims", "record", "--doc", "guide.md", "--doc-line", "5", "--glob", glob).stderr, "too many alternatives")
	for _, edit := range [][3]string{
		{".claims/config.json", `"nonce"`, `"pristine": ["` + glob + `"], "nonce"`},
		{".claims/config.json", `"nonce"`, `"instructionFiles": ["[{]` + glob + `"], "nonce"`},
		{claimsSample, `"kind": "value",`, `"kind": "glob", "glob": "{` + glob + `,y}",`},
		{claimsSample, `"attrs"`, `"behaviorScope": {"include": ["` + glob + `"]}, "attrs"`},
	} {
		s := claimsStale(t)
		claimsEdit(s, edit[0], edit[1], edit[2])
		wantContains(t, s.try("", "claims", "check", "--write").stderr, edit[0], "too many alternatives")
	}
	claimsStale(t).run("claims", "record", "--doc", "guide.md", "--doc-line", "5", "--glob", "{src,lib}/**/*.{go,py,{m,c,}js}")
}

func TestClaimsBatchIsAllOrNoneWhenStopped(t *testing.T) {
	const claims = 1000
	var doc strings.Builder
	var items []string
	for i := range claims {
		fmt.Fprintf(&doc, "Shelf number %d holds pots.\n", i)
		items = append(items, fmt.Sprintf(`{"doc":"many.md","docLine":%d}`, i+1))
	}
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		s := claimsStale(t)
		s.write("many.md", doc.String())
		s.write("batch.json", "["+strings.Join(items, ",")+"]")
		files := func() int {
			found, _ := filepath.Glob(s.path(".claims/claims/*.json"))
			return len(found)
		}
		cmd := s.command("session-orchestrator", "claims", "record", "--from-file", "batch.json")
		must(t, cmd.Start())
		for deadline := time.Now().Add(time.Minute); files() == 1 && time.Now().Before(deadline); {
			time.Sleep(time.Millisecond)
		}
		_ = cmd.Process.Signal(signal)
		_ = cmd.Wait()
		listed := strings.Count(s.run("claims", "list", "--ids-only"), "asrt_")
		if signal == syscall.SIGKILL {
			s.run("claims", "retire", "333c") // any writer clears up
		}
		if listed != 1 && listed != 1+claims || files() != listed {
			t.Errorf("after %v, %d claims are listed, in %d files", signal, listed, files())
		}
	}
}
