package e2e

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/goccy/go-json"
	"github.com/google/go-cmp/cmp"
)

type claimsSides struct{ Doc, Code string }

type claimsVector struct {
	Args []string
	Repo map[string]string
	Want struct {
		Exit     int
		Verdicts map[string]claimsSides
		// Written is null where Hibi's own bytes are wrong. See claimsCorrections.
		Written map[string]string
	}
}

type claimsReport struct {
	ExitCode int
	Verdicts []struct {
		claimsSides
		AssertionID string
	}
}

// claimsCorrections has, for each vector that leaves its bytes open, the file and how it must then start.
func claimsCorrections() map[string][2]string {
	const opening = "<!--\nHIBI:BEGIN v1 a1b2c0de\nSTALE DOCUMENT — 1 suspect claim(s) — re-verify before trusting.\n"
	entry := func(status, sentence string) [2]string {
		return [2]string{"guide.md", opening + "[" + status + "] (ID) " + sentence + "\nHIBI:END"}
	}
	return map[string][2]string{
		"doc-number-edited":   entry("doc:changed", "A kiln holds at most 99 shelves."),
		"frontmatter-removal": {"guide.md", "---\ntitle: Kiln\nstatus: draft\n---\n# Kiln guide\n"},
		"moved-and-value":     entry("code:changed", "A kiln holds at most 12 shelves."),
		"multiline-arrow":     entry("code:changed", "A kiln holds at most 12 shelves -- > never more."),
		"operator-flip":       entry("code:changed", "Heavy loads cool for three minutes per piece."),
		"orphaned-doc":        entry("doc:orphaned", "A kiln holds at most 12 shelves."),
		"python-shebang":      {"fire.py", "#!/usr/bin/env python3\n# HIBI:BEGIN v1 a1b2c0de\n"},
		"value-change-yaml":   entry("code:changed", "A kiln holds at most 12 shelves."),
	}
}

func TestClaimsVectors(t *testing.T) {
	paths, err := filepath.Glob("testdata/stamp/*.json")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no vectors found: %v", err)
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".json")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, vector := claimsFromVector(t, name)
			got := s.try("", vector.Args...)
			var report claimsReport
			must(t, json.Unmarshal([]byte(got.stdout), &report))
			verdicts := map[string]claimsSides{}
			for _, v := range report.Verdicts {
				verdicts[v.AssertionID] = v.claimsSides
			}
			if got.status != vector.Want.Exit || report.ExitCode != got.status || !maps.Equal(verdicts, vector.Want.Verdicts) {
				t.Errorf("exit status %d and %v, want %d and %v\n%s", got.status, verdicts, vector.Want.Exit, vector.Want.Verdicts, got.stderr)
			}
			files, want := claimsFiles(s), maps.Clone(vector.Repo)
			maps.Copy(want, vector.Want.Written)
			if vector.Want.Written == nil {
				file, start := claimsCorrections()[name][0], claimsCorrections()[name][1]
				if want[file] = files[file]; !strings.HasPrefix(claimsWithoutID(files[file]), start) {
					t.Errorf("%s does not start with %q:\n%s", file, start, files[file])
				}
			}
			if diff := cmp.Diff(want, files); diff != "" {
				t.Errorf("files (-want +got):\n%s", diff)
			}
		})
	}
}

func claimsFromVector(t *testing.T, name string) (*sandbox, claimsVector) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", "stamp", name+".json"))
	must(t, err)
	var vector claimsVector
	must(t, json.Unmarshal(content, &vector))
	s := newSandbox(t)
	for file, text := range vector.Repo {
		s.write(file, text)
	}
	return s, vector
}

func claimsWithoutID(text string) string {
	before, rest, _ := strings.Cut(text, "(prop_")
	_, after, _ := strings.Cut(rest, ")")
	return before + "(ID)" + after
}

// claimsFiles returns every file in the repository but git's own.
func claimsFiles(s *sandbox) map[string]string {
	s.t.Helper()
	files := map[string]string{}
	must(s.t, fs.WalkDir(os.DirFS(s.repo), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == ".git" {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() && name != ".claims/cache/lock" { // Windows cannot lock the folder
			files[name] = s.read(name)
		}
		return err
	}))
	return files
}
