package project

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// Git's files are read directly: a hook has no time to start git, and must not take its locks.

func checkoutAt(root string) (Project, bool) {
	found, dotGit := At(root), filepath.Join(root, ".git")
	info, err := os.Stat(dotGit)
	if err != nil {
		return Project{}, false
	}
	found.GitDir, found.CommonDir = dotGit, dotGit
	if info.IsDir() {
		return found, true
	}
	target, ok := strings.CutPrefix(gitFile(root, ".git"), "gitdir:")
	if !ok {
		return Project{}, false
	}
	found.GitDir = gitPath(root, target)
	found.CommonDir = found.GitDir
	// A real worktree's git folder points back at it. Without that, a forged .git
	// file could claim any other checkout on the machine as its main one.
	common := gitFile(found.GitDir, "commondir")
	if common == "" || gitPath(found.GitDir, gitFile(found.GitDir, "gitdir")) != dotGit {
		return found, true
	}
	shared := gitPath(found.GitDir, common)
	if filepath.Dir(found.GitDir) != filepath.Join(shared, "worktrees") {
		return found, true
	}
	found.CommonDir = shared
	if filepath.Base(shared) == ".git" {
		found.Main = filepath.Dir(shared)
	}
	return found, true
}

func gitFile(dir, name string) string {
	text, _ := store.ReadText(filepath.Join(dir, name), store.MaxSource) // unreadable is as good as absent
	return strings.TrimSpace(text)
}

func gitPath(from, path string) string {
	if path = filepath.FromSlash(strings.TrimSpace(path)); !filepath.IsAbs(path) {
		path = filepath.Join(from, path)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// Branch returns the branch that is checked out, or "" when there is none to read.
func (p Project) Branch() string {
	if p.GitDir == "" {
		return ""
	}
	branch, ok := strings.CutPrefix(gitFile(p.GitDir, "HEAD"), "ref: refs/heads/")
	if !ok || branch == ".invalid" { // what a reftable repository keeps there
		return ""
	}
	return branch
}
