// Package memory reads and writes what a project remembers from one coding-agent session
// to the next: learnings, each of which can be tied to the code that it is about, and a
// record of the sessions themselves. The commands, the hook and the phases all come through it.
package memory

import (
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/edit"
)

// ErrNoProject means that a folder is neither in a git repository nor under one with .orchestrator/.
var ErrNoProject = edit.ErrNoProject

// Options are the surroundings of a Store. The zero value has an empty environment,
// and so keeps no cache, and the real time.
type Options struct {
	Getenv func(string) string
	Now    func() time.Time
}

// Store is one project's memory. It holds nothing open, and every call sees the files as they are then.
type Store struct {
	// env gives the surroundings of one call.
	env func() *project.Env
}

// Open returns the memory of the project around dir.
func Open(dir string, options Options) (*Store, error) {
	if options.Getenv == nil {
		options.Getenv = func(string) string { return "" }
	}
	if options.Now == nil {
		options.Now = time.Now
	}
	found, ok := project.Find(dir, options.Getenv)
	if !ok {
		return nil, ErrNoProject
	}
	return &Store{func() *project.Env { return project.NewEnv("", found.Root, self.Name, options.Now(), options.Getenv) }}, nil
}

// In is Open for this program's own packages, which know their surroundings already.
// It touches no disk. Outside a project the memory is empty, and a change gives ErrNoProject.
func In(env *project.Env) *Store { return &Store{func() *project.Env { return env }} }
