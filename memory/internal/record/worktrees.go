package record

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Worktree is another checkout of the same clone.
type Worktree struct {
	project.Project
	// Head is how git names its commit from any of them.
	Head string
}

// OtherWorktrees lists those that are still there.
func OtherWorktrees(p project.Project) (others []Worktree) {
	if p.CommonDir == "" {
		return nil
	}
	if p.Main != p.Root {
		others = append(others, Worktree{project.Project{Root: p.Main, Main: p.Main, GitDir: p.CommonDir, CommonDir: p.CommonDir}, "main-worktree/HEAD"})
	}
	entries, _ := os.ReadDir(filepath.Join(p.CommonDir, "worktrees")) // most clones have none
	for _, entry := range entries {
		gitDir := filepath.Join(p.CommonDir, "worktrees", entry.Name())
		text, err := store.ReadText(filepath.Join(gitDir, "gitdir"), store.MaxConfig)
		if gitDir == p.GitDir || err != nil {
			continue
		}
		root := filepath.Dir(filepath.FromSlash(strings.TrimSpace(text)))
		if !filepath.IsAbs(root) {
			root = filepath.Join(gitDir, root)
		}
		if found, ok := project.Find(root, func(string) string { return "" }); ok && found.GitDir == gitDir && found.CommonDir == p.CommonDir {
			others = append(others, Worktree{found, "worktrees/" + entry.Name() + "/HEAD"})
		}
	}
	return others
}
