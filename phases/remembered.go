package phases

import (
	"sync"

	"github.com/sessionorchestrator/session-orchestrator/internal/ledger"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/recall"
)

// remembered is the project's memory, read once for all the phases that need it, and
// not before: the session phase may add to it. Outside a project it is empty.
type remembered struct {
	learnings func() recall.Overview
	history   func() ledger.History
}

func remember(env *project.Env) remembered {
	return remembered{
		learnings: sync.OnceValue(func() recall.Overview { return recall.Survey(env) }),
		history: sync.OnceValue(func() ledger.History {
			if found, ok := env.Project(); ok {
				return ledger.ReadHistory(found)
			}
			return ledger.History{}
		}),
	}
}

// readAhead starts on the learnings, which take longest, on another core.
func (r remembered) readAhead() {
	go func() {
		defer func() { _ = recover() }() // whoever asks for them gets the same panic
		r.learnings()
	}()
}

// earlier is the history without the session that is starting.
func (s *start) earlier() ledger.History { return s.history().Without(s.SessionID) }
