package past

import (
	"path/filepath"
	"strings"
	"sync"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// A scope is the sessions that a query may reach: those of this clone's worktrees, outside a project
// those in the working folder and below, or all. It never holds a project that has turned them off.
type scope struct {
	env  *project.Env
	all  bool
	here project.Project

	mutex  sync.Mutex
	places map[string]*place
}

// A place is a folder that sessions worked in.
type place struct {
	project project.Project
	off     func() bool
}

func newScope(env *project.Env, all bool) *scope {
	here, _ := env.Project()
	return &scope{env: env, all: all, here: here, places: map[string]*place{}}
}

func (s *scope) placeOf(dir string) *place {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.places[dir] == nil {
		var found project.Project
		// A folder that is gone, such as a worktree inside its main checkout, belongs to the project around it.
		for near, ok := dir, false; filepath.IsAbs(near) && near != filepath.Dir(near) && !ok; near = filepath.Dir(near) {
			if _, err := filepath.EvalSymlinks(near); err == nil {
				found, _ = project.Find(near, s.env.Getenv)
				ok = true
			}
		}
		s.places[dir] = &place{found, sync.OnceValue(func() bool { return found.Config(s.env.Host).PastOff })}
	}
	return s.places[dir]
}

// cloneOf is the same for all the worktrees of a repository.
func cloneOf(p project.Project) string {
	if p.CommonDir != p.GitDir && p.Main == p.Root { // a bare repository's
		return p.CommonDir
	}
	return p.Main
}

func (s *scope) holds(e *entry) bool {
	switch {
	case s.here.Root != "" && e.clone == cloneOf(s.here):
		return !s.env.Config().PastOff
	case s.all:
	case s.here.Root == "" && !below(s.env.Dir, e.Dir), s.here.Root != "" && (e.clone != "" || !below(s.here.Root, e.Dir)):
		return false
	}
	return !s.placeOf(e.Dir).off()
}

func below(folder, path string) bool {
	const separator = string(filepath.Separator)
	return strings.HasPrefix(path+separator, strings.TrimSuffix(folder, separator)+separator)
}
