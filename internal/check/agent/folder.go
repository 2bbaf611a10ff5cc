package agent

import (
	"os"
	"path/filepath"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// HasFolder reports whether a name in the project's root leads to a folder.
// One look at it saves a look for each file that it would hold.
func HasFolder(found project.Project, name string) bool {
	info, err := os.Stat(filepath.Join(found.Root, name))
	return err == nil && info.IsDir()
}
