package project

import (
	"path/filepath"
	"sync"
)

// Follow makes e that of a session which began in another folder, if began is not empty. The session keeps its
// project where the agent has wandered out of every project, or into a repository that is only a part of it.
func (e *Env) Follow(began string) {
	e.Began = began
	if began == "" || began == e.Dir {
		return
	}
	e.Project = sync.OnceValues(func() (Project, bool) {
		here, inProject := Find(e.Dir, e.Getenv)
		first, known := Find(began, e.Getenv)
		if known && (!inProject || e.isPart(here, first)) {
			return first, true
		}
		return here, inProject
	})
}

// FollowFiles makes e's project the one other repository that holds all the paths, if there is one.
func (e *Env) FollowFiles(paths []string) {
	here, _ := e.Project()
	var holder Project
	for _, path := range paths {
		found, ok := here.Holder(e.Dir, path)
		if !ok || found == here || e.isPart(found, here) || holder.Root != "" && found != holder {
			return
		}
		holder = found
	}
	if holder.Root != "" {
		e.Project = func() (Project, bool) { return holder, true }
	}
}

// isPart is Includes, but not for a repository of dotfiles, which all other projects lie inside.
func (e *Env) isPart(inner, outer Project) bool {
	home, _ := filepath.EvalSymlinks(e.Dirs.Home) // one that is not there is no project
	return outer.Includes(inner) && outer.Root != home
}

// At returns the same surroundings for work in another folder.
func (e *Env) At(dir string) *Env {
	there := NewEnv(e.Host, dir, e.Program, e.Now, e.Getenv)
	there.Dirs, there.Owner, there.OwnPath = e.Dirs, e.Owner, e.OwnPath
	return there
}

// Includes reports whether another project is a part of this checkout: a submodule, or a clone
// inside it that has no memory of its own. A linked worktree is none, wherever it lies.
func (p Project) Includes(other Project) bool {
	_, inside := relative(p.Root, other.Root)
	return inside && p.GitDir != "" && other.GitDir == other.CommonDir && (other.IsSubmodule() || !exists(filepath.Join(other.Root, DataFolder)))
}

// Holder returns the innermost project that holds a path, for a session in p: p itself, or another
// repository that the session has reached into. The path is absolute or relative to dir, and need not exist.
func (p Project) Holder(dir, path string) (Project, bool) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	for _, folder := range ancestors(filepath.Clean(path)) {
		if folder == p.Root {
			break
		}
		if _, ok := checkoutAt(folder); ok {
			resolved, _ := filepath.EvalSymlinks(folder) // it was just read
			return checkoutAt(resolved)
		}
	}
	_, inside := p.Rel(dir, path)
	return p, p.Root != "" && inside
}
