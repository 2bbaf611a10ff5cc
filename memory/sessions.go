package memory

import (
	"github.com/sessionorchestrator/session-orchestrator/internal/session"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// History sums up a project's sessions: Count, Abandoned and Last.
type History = record.History

// Sessions reads the record of the project's sessions.
func (s *Store) Sessions() History { return s.SessionsBefore("") }

// SessionsBefore leaves out a running session, which has a record already if it was resumed.
func (s *Store) SessionsBefore(running string) History {
	env := s.env()
	if found, ok := env.Project(); ok {
		return record.ReadHistory(found, env.Dirs, env.Now, running)
	}
	return History{}
}

// RecordSession records a session that is over in the project where it began, which need not be this one.
func (s *Store) RecordSession(over session.State) error {
	return record.AppendClosed(over, s.env().Getenv)
}
