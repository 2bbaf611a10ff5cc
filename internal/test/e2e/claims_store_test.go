package e2e

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestClaimsSnapshotOpensWhole(t *testing.T) {
	s := newSandbox(t)
	must(t, os.CopyFS(s.repo, os.DirFS("testdata/snapshots/v1/claims")))
	before := claimsFiles(s)
	got := s.try("", "claims", "check", "--write")
	wantContains(t, got.stdout, `"total":4,"gating":1,"warning":1,"clean":2`, `"lifecycle":"amended"`, `"lifecycle":"retracted"`)
	wantLacks(t, got.stdout, "tampered")
	if diff := cmp.Diff(before, claimsFiles(s)); diff != "" {
		t.Errorf("its banners are no longer ours (-was +is):\n%s", diff)
	}
}

// Hibi refuses a key that it does not know, so ours must be its own bytes, less the syntax tree.
func TestClaimsAreWrittenAsHibiWritesThem(t *testing.T) {
	random := regexp.MustCompile(`(asrt|prop)_[0-9a-f]{16}|"nonce": "\w{8}"`)
	tree := regexp.MustCompile(`(?s) +\{\s+"kind": "ast-node".*?\},\n`)
	records := func(s *sandbox) (found []string) {
		for name, text := range claimsFiles(s) {
			if strings.HasPrefix(name, ".claims/") {
				found = append(found, tree.ReplaceAllString(random.ReplaceAllString(name+"\n"+text, ""), ""))
			}
		}
		slices.Sort(found)
		return found
	}
	s, _ := claimsFromVector(t, "superseded")
	want := records(s)
	must(t, os.RemoveAll(s.path(".claims")))
	s.run("claims", "init")
	s.run("claims", "record", "--enforce", "--owner", "tester", "--doc", "guide.md", "--doc-line", "3", "--code-file", "kiln.go", "--code-line", "4")
	s.run("claims", "supersede", "--new", "guide2.md", "--old", "guide.md")
	if diff := cmp.Diff(want, records(s)); diff != "" {
		t.Errorf("(-Hibi +ours):\n%s", diff)
	}
}

func TestClaimsStayWithinTheBudget(t *testing.T) {
	s := newSandbox(t)
	s.write("kiln.go", "package kiln\n\nconst Shelves = 12\n")
	var requests []string
	command := []string{"cat"}
	for i := range 12 {
		var text strings.Builder
		name := fmt.Sprintf("%s%d.md", strings.Repeat("long", 40), i)
		for line := 1; line <= 10; line++ {
			fmt.Fprintf(&text, "Sentence %d %s\n", line, strings.Repeat("<|", 200))
			requests = append(requests, fmt.Sprintf(`{"doc":%q,"docLine":%d}`, name, line))
		}
		s.write(name, text.String())
		command = append(command, name)
	}
	s.write("claims.json", "["+strings.Join(requests, ",")+"]")
	s.run("claims", "init")
	s.run("claims", "record", "--from-file", "claims.json", "--enforce", "--code-file", "kiln.go", "--code-line", "3")
	s.write("kiln.go", "package kiln\n")
	start := s.hook("claude", "SessionStart", nil)
	wantContains(t, start.Person, "12 stale documents", "and 9 more")
	wantContains(t, start.Model, "- and 4 more")
	told := s.hook("claude", "PreToolUse", fields{"tool_name": "Bash", "tool_input": fields{"command": strings.Join(command, " ")}}).Model
	if wantContains(t, told, "- and 2 more", "And 11 more stale documents."); len(told) >= 4000 {
		t.Errorf("%d bytes leave no room for learnings", len(told))
	}
}
