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
	cards     func() ([]memory.Card, []error)
	// history is without the session that is starting.
	history func() memory.History
}

func remember(env *project.Env, running string) remembered {
	m := memory.In(env)
	return remembered{m, sync.OnceValue(m.Survey), sync.OnceValues(m.Cards), sync.OnceValue(func() memory.History { return m.SessionsBefore(running) })}
}

// readAhead starts on the learnings, which take longest, on another core.
func (r remembered) readAhead() {
	go func() {
		defer func() { _ = recover() }() // whoever asks for them gets the same panic
		r.learnings()
	}()
}
