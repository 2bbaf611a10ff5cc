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
	if err != nil || info.IsDir() && !isGitDir(dotGit) { // a sandbox puts an empty one in its working folder
		return Project{}, false
	}
	if info.IsDir() {
		found.GitDir, found.CommonDir = dotGit, dotGit
		return found, true
	}
	target, ok := strings.CutPrefix(gitFile(root, ".git"), "gitdir:")
	if !ok {
		return Project{}, false
	}
	target = gitPath(root, target)
	if !isGitDir(target) || filepath.Base(target) == ".git" { // left behind by a copy or a mount, or another checkout's own
		return found, true
	}
	found.GitDir, found.CommonDir = target, target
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

func isGitDir(dir string) bool { return exists(filepath.Join(dir, "HEAD")) }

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

// IsSubmodule reports whether git keeps this checkout's folder inside another repository's.
func (p Project) IsSubmodule() bool {
	return p.GitDir == p.CommonDir && p.GitDir != filepath.Join(p.Root, ".git") && strings.Contains(filepath.ToSlash(p.GitDir), "/modules/")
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
