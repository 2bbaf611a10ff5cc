package e2e

import (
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
			if strings.HasPrefix(name, ".claims/") && !strings.HasPrefix(name, ".claims/cache/") {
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
