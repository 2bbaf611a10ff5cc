package claims

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/claims/selector"
)

func parsed(path, text string) *file { return fileOf(path, text, "a1b2c0de") }

func (f *file) bundle(start, end int) selector.Bundle {
	b, _ := selector.OfSpan(f.path, &f.ruler, start, end, false, "")
	return b
}

func TestWhatBecomesOfASpan(t *testing.T) {
	for _, c := range []struct {
		name, path, before, quote, after string
		want                             State
		now                              string
	}{
		{"a bare value beside its twin", "a.go", "var a = 5\nvar b = 5\n", "5", "var a = 6\nvar b = 5\n", Changed, "var a = 6"},
		{"a bare value that moved", "a.go", "var a = 5\n", "5", "var other = 5\nvar a = 5\n", Moved, "5"},
		{"a value that grew at the end of the file", "a.go", "var limit = 12", "var limit = 12", "var limit = 120", Changed, "var limit = 120"},
		{"a longer expression", "a.go", "var limit = 12\n", "var limit = 12", "var limit = 12 * 2\n", Changed, "var limit = 12 * 2"},
		{"a bare value with a new sign", "a.go", "var limit = 12\n", "12", "var limit = -12\n", Changed, "var limit = -12"},
		{"a longer expression before a semicolon", "a.ts", "const limit = 5;\n", "limit = 5", "const limit = 5 * 10;\n", Changed, "limit = 5 * 10"},
		{"a longer argument", "a.go", "f(wait, 30)\n", "wait, 30", "f(wait, 30*60)\n", Changed, "wait, 30*60"},
		{"one more argument", "a.go", "f(wait, 30)\n", "wait, 30", "f(wait, 30, log)\n", Unchanged, "wait, 30"},
		{"a key added below", "a.json", "{\n\"max\": 5\n}", `"max": 5`, "{\n\"max\": 5,\n\"b\": 2\n}", Unchanged, `"max": 5`},
		{"a function that gained a last line", "a.py", "def f():\n    a()\n\nb()\n", "def f():\n    a()", "def f():\n    a()\n    c()\n\nb()\n", Changed, "def f():\n    a()\n    c()"},
		{"a key that gained a last line", "a.yml", "a:\n  b: 1\n", "a:\n  b: 1", "a:\n  b: 1\n  c: 2\n", Changed, "a:\n  b: 1\n  c: 2"},
		{"the start of a function", "a.py", "def f():\n    a()\n    b()\n", "def f():\n    a()", "def f():\n    a()\n    c()\n", Unchanged, "def f():\n    a()"},
		{"a script in YAML", "a.yml", "run: |\n  go test # all\n  a\n", "go test # all", "run: |\n  go test # all\n  b\n", Unchanged, "go test # all"},
		{"a number that gained thousands", "a.md", "It holds up to 12 pots.", "It holds up to 12", "It holds up to 12,000 pots.", Changed, "It holds up to 12,000"},
		{"code in a comment", "a.go", "var limit = 12\n", "var limit = 12", "/*\nvar limit = 12\n*/\n", Changed, "var limit = 12"},
		{"other line ends", "a.go", "\n\n\n\n\n\nvar limit = 12\n", "var limit = 12", strings.Repeat("\r\n", 6) + "var limit = 12\r\n", Unchanged, "var limit = 12"},
		{"a rewrapped sentence", "a.md", "It holds 12 shelves.\n", "It holds 12 shelves.", "It holds\n12 shelves.\n", Unchanged, "It holds\n12 shelves."},
		{"a new first word", "a.md", "Hi. It holds 12 big shelves. Bye.", "It holds 12 big shelves.", "Hi. The kiln holds 12 big shelves. Bye.", Changed, "The kiln holds 12 big shelves."},
		{"wide characters before it", "a.md", "🔥🔥🔥🔥🔥🔥 It holds 12.\n", "It holds 12.", "🔥🔥🔥🔥🔥🔥 It holds 12.\nMore.\n", Unchanged, "It holds 12."},
	} {
		as := codeRole
		if c.path == "a.md" {
			as = docRole
		}
		start := strings.Index(c.before, c.quote)
		got := parsed(c.path, c.after).find(parsed(c.path, c.before).bundle(start, start+len(c.quote)), twins{}, as)
		if got.State != c.want || got.Now != c.now {
			t.Errorf("%s: got %s %q, want %s %q", c.name, got.State, got.Now, c.want, c.now)
		}
	}
}

func TestAcknowledgedEvidenceIsMutedUntilItChangesAgain(t *testing.T) {
	for content, want := range map[string]Severity{"first": Clean, "acknowledged": Clean, "third": Warning} {
		v := &Verdict{Behavior: Unverified, Doc: Side{State: Unchanged}, Claim: &Claim{
			Enforcement: Enforced, Baseline: map[string]string{"a.go": hash("first")},
			Suppressed: &Suppression{Paths: map[string]string{"a.go": hash("acknowledged")}},
		}}
		if v.weigh([]string{"a.go"}, readings{"a.go": {hashes: []string{hash(content)}}}); v.Severity() != want {
			t.Errorf("%s: got %s, want %s", content, v.Severity(), want)
		}
	}
}

func TestAVerifierThatTimesOutGivesNoResult(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a POSIX shell")
	}
	v := &Verdict{Behavior: Unverified, Claim: &Claim{Verifiers: []Verifier{{Kind: "command", Ref: "sleep 600; true"}}}}
	err := In(t.TempDir()).RunVerifiers(context.Background(), &Report{Verdicts: []*Verdict{v}}, 50*time.Millisecond, func(string) {})
	if err != nil || v.Behavior != Unverified || !strings.Contains(v.remarks[0], "no result") {
		t.Errorf("got %s, %q, %v", v.Behavior, v.remarks, err)
	}
}

func TestAFailedSaveIsUndone(t *testing.T) {
	place := In(realPath(t.TempDir()))
	_, _, err := place.Init()
	must(t, err)
	err = Update(place, func(s *Store) error {
		s.documentAt("guide.md")
		s.claims.put(&Claim{ID: strings.Repeat("x", 245)}) // too long for the name of its temporary file
		return nil
	})
	if left, _ := os.ReadDir(filepath.Join(place.Dir(), documentsFolder)); err == nil || len(left) > 0 {
		t.Errorf("got %v, with %v left behind", err, left)
	}
}

func TestAStampWaitsForTheLock(t *testing.T) {
	place := In(realPath(t.TempDir()))
	guide := filepath.Join(place.Tree.Root, "guide.md")
	_, _, err := place.Init()
	must(t, errors.Join(err, os.WriteFile(guide, []byte("Old.\n"), 0o600)))
	s, err := Open(place)
	must(t, err)
	_, err = s.Retract("guide.md")
	must(t, err)
	report, stamped := s.Check(time.Now()), make(chan error, 1)

	unlock, err := place.lock()
	must(t, err)
	go func() { stamped <- s.Stamp(report, StampOptions{}) }()
	select {
	case err := <-stamped:
		t.Fatalf("it did not wait, and returned %v", err)
	case <-time.After(100 * time.Millisecond):
	}
	must(t, os.WriteFile(guide, []byte("New.\n"), 0o600))
	unlock()
	must(t, <-stamped)
	if text, _ := os.ReadFile(guide); !strings.HasSuffix(string(text), "-->\n\nNew.\n") {
		t.Errorf("got %q", text)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const sampleClaim = `{"id":"asrt_1","propositionId":"prop_1","documentId":"doc_1","anchor":{"doc":{"file":"a.md","selectors":[
{"kind":"text-quote","exact":"It holds 12.","prefix":"Hi. ","suffix":"\n"},{"kind":"text-position","start":4,"end":16}]}},
"enforcement":"enforced","attrs":{"a":[1.50]},"later":true}`

// FuzzClaim takes any file as a claim and any text as its document.
func FuzzClaim(f *testing.F) {
	f.Add([]byte(sampleClaim), "Hi. It holds 16.\n")
	f.Fuzz(func(t *testing.T, raw []byte, text string) {
		var c, again Claim
		if decodeRecord(raw, &c) != nil {
			return
		}
		for _, as := range []role{docRole, codeRole} {
			if side := parsed("a.py", strings.ToValidUTF8(text, "?")).find(c.Anchor.Doc, twins{}, as); side.State == Orphaned && side.Now != "" {
				t.Fatalf("an orphan reads %q", side.Now)
			}
		}
		c.Enforcement = Retired
		saved, err := rewrite(raw, &c, &Claim{})
		if err != nil {
			return
		}
		if err := decodeRecord(saved, &again); err != nil || again.Enforcement != Retired || again.Anchor.Doc.Text() != c.Anchor.Doc.Text() {
			t.Fatalf("%s was saved as %s: %v", raw, saved, err)
		}
	})
}

func FuzzBatch(f *testing.F) {
	f.Add([]byte(`[{"doc":"a.md","docRange":"L1:L2","docQuote":"holds","verifier":"command:true"},{"docRange":"1:9"}]`), "🔥 It holds\n12.\n")
	f.Fuzz(func(t *testing.T, raw []byte, text string) {
		requests, _ := ParseBatch("batch", raw, Request{})
		for _, request := range requests {
			document := parsed("a.md", strings.ToValidUTF8(text, "?"))
			start, end, _, err := document.locate(request.docSpan(), docRole)
			if err == nil && strings.TrimSpace(document.Text[start:end]) == "" {
				t.Fatalf("%+v names no text", request.docSpan())
			}
		}
	})
}
