package phases

import (
	"sync"
	"sync/atomic"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/guard"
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
	// behind says that the learnings were read, and that the journal lacks some of a ledger.
	behind *atomic.Bool
}

func remember(env *project.Env, running string) remembered {
	m, behind := memory.In(env), new(atomic.Bool)
	learnings := m.Survey
	if running != "" {
		learnings = func() memory.Overview {
			found, lacks := m.Arrive()
			behind.Store(lacks)
			return found
		}
	}
	return remembered{m, sync.OnceValue(learnings), sync.OnceValues(m.Cards), sync.OnceValue(func() memory.History { return m.SessionsBefore(running) }), behind}
}

// readAhead starts on the learnings, which take longest, on another core.
func (s *start) readAhead() {
	go func() {
		defer func() { _ = recover() }() // whoever asks for them gets the same panic
		if guard.GrowStack(); s.env.Config().Persistence {
			s.learnings()
		}
	}()
}

// takeIn comes after the phases, since a first look at a large ledger could outlast one's deadline.
func (r remembered) takeIn() {
	if r.behind.Load() {
		_ = r.memory.TakeIn(true) // the end of the turn tries again, and a save says what is wrong
	}
}
