// Package memory reads and writes what a project remembers from one coding-agent session
// to the next: learnings, each of which can be tied to the code that it is about.
package memory

import (
	"errors"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// ErrNoProject means that a folder is neither in a git repository nor under one with .orchestrator/.
var ErrNoProject = errors.New("not in a project")

// Options are the surroundings of a Store. The zero value has an empty environment,
// and so keeps no cache, and the real time.
type Options struct {
	Getenv func(string) string
	Now    func() time.Time
}

// Store is one project's memory. It holds nothing open, and every call sees the files as they are then.
type Store struct {
	dir     string
	options Options
}

// Open returns the memory of the project around dir.
func Open(dir string, options Options) (*Store, error) {
	if options.Getenv == nil {
		options.Getenv = func(string) string { return "" }
	}
	if options.Now == nil {
		options.Now = time.Now
	}
	s := &Store{dir: dir, options: options}
	found, ok := s.env().Project()
	if !ok {
		return nil, ErrNoProject
	}
	s.dir = found.Root
	return s, nil
}

// env is the surroundings of one call.
func (s *Store) env() *project.Env {
	return project.NewEnv("", s.dir, self.Name, s.options.Now(), s.options.Getenv)
}
