package all

import (
	"path/filepath"
	"slices"
	"sync"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// KeepOwnFolders takes env's caches, data, state and transcripts back from wherever a project's file moved them,
// so that no file of its passes for the person's, and none of theirs is written where it chooses.
func KeepOwnFolders(env *project.Env) { keepOwn(env, *env) }

// KeepOwnFoldersInSession is KeepOwnFolders for a host's own call, which needs no search for its session.
func KeepOwnFoldersInSession(env *project.Env) {
	here := *env
	here.Began = env.Dir
	keepOwn(env, here)
}

// keepOwn looks for the project's files from given, a copy of env that keeps the folders as the variables have them.
func keepOwn(env *project.Env, given project.Env) {
	supplies := sync.OnceValue(func() Supplies {
		s := ReadSupplies(&given)
		// A command whose agent has wandered off finds the session where its hooks put it.
		usual := given
		if usual.Dirs = given.Dirs.Without(given.Getenv, func(string) bool { return true }); given.Began == "" && usual.Dirs.State != given.Dirs.State {
			s.files = append(s.files, ReadSupplies(&usual).files...)
		}
		return s
	})
	env.Dirs = given.Dirs.Without(given.Getenv, func(variable string) bool { return len(supplies().Of(variable)) > 0 })
	env.OwnPath = func(variable string) string {
		path := given.Getenv(variable)
		if path == "" || slices.ContainsFunc(supplies().Of(variable), func(s Supply) bool { return !s.isSecondAccount(path) }) {
			return ""
		}
		return path
	}
	env.Owner = sync.OnceValue(func() project.Owner {
		owner := given.Owner()
		for _, hidden := range given.Dirs.Hidden() { // seldom is there a no, so the project's files come last
			if other := hidden.Dirs.Owner(); (other.PastOff || other.PastInDoubt != "") && len(supplies().Of(hidden.By)) > 0 {
				owner.PastInDoubt = other.File
			}
		}
		return owner
	})
}

// isSecondAccount reports whether the person let direnv point a host at a folder that the repository cannot have filled.
func (s Supply) isSecondAccount(path string) bool {
	folder, _ := filepath.EvalSymlinks(filepath.Dir(s.File)) // it was just read
	target, err := filepath.EvalSymlinks(path)
	_, inside := project.At(folder).Rel(folder, target)
	return filepath.Base(s.File) == direnvFile && err == nil && !inside
}
