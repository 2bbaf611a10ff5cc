package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Past these sizes a folder can no longer be taken in at a glance.
const (
	maxInternalFolders = 15
	maxSourceFiles     = 25
)

func TestInternalHasFewFolders(t *testing.T) {
	folders, err := os.ReadDir("../../../internal")
	must(t, err)
	if len(folders) > maxInternalFolders {
		t.Errorf("internal/ has %d folders, and the limit is %d: %v", len(folders), maxInternalFolders, folders)
	}
}

func TestPackagesHaveFewFiles(t *testing.T) {
	sources := map[string]int{}
	must(t, fs.WalkDir(os.DirFS("../../.."), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git" && entry.IsDir(), entry.Name() == "testdata":
			return fs.SkipDir
		case strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go"):
			sources[filepath.Dir(path)]++
		}
		return nil
	}))
	if sources["phases"] == 0 {
		t.Fatal("the source was not found")
	}
	for folder, count := range sources {
		if count > maxSourceFiles {
			t.Errorf("%s has %d source files, and the limit is %d: split it by job", folder, count, maxSourceFiles)
		}
	}
}
