package phases

import (
	"sync"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

// remembered is the project's memory, read once for all the phases that need it, and
// not before: the session phase may add to it. Outside a project it is empty.
type remembered struct {
	memory    *memory.Store
	learnings func() memory.Overview
	history   func() memory.History
}

func remember(env *project.Env) remembered {
	m := memory.In(env)
	return remembered{m, sync.OnceValue(m.Survey), sync.OnceValue(m.Sessions)}
}

// readAhead starts on the learnings, which take longest, on another core.
func (r remembered) readAhead() {
	go func() {
		defer func() { _ = recover() }() // whoever asks for them gets the same panic
		r.learnings()
	}()
}

// earlier is the history without the session that is starting.
func (s *start) earlier() memory.History { return s.history().Without(s.SessionID) }
