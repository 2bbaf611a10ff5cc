package check

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// listFolder returns the sorted names in a folder of the project, and none where there is no folder.
func listFolder(found project.Project, rel string) ([]string, error) {
	if found.Root == "" || !isFolder(filepath.Join(found.Root, rel)) {
		return nil, nil
	}
	resolved, err := found.Resolve(rel)
	if err != nil {
		return nil, err
	}
	folder, err := store.OpenFolder(resolved)
	if err != nil {
		return nil, &store.FileError{Path: rel, Err: errors.Unwrap(err)}
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(maxEntries + 1) // the error of an empty folder is io.EOF
	if len(names) > maxEntries {
		return nil, &store.FileError{Path: rel, Err: fmt.Errorf("has over %d entries", maxEntries)}
	}
	slices.Sort(names)
	return names, nil
}

// maxEntries bounds the skills in one bucket, and the workflows.
const maxEntries = 2000

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
