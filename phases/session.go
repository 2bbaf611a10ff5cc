package phases

import (
	"context"
	"fmt"

	"github.com/sessionorchestrator/session-orchestrator/internal/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/session"
)

func sessionPhase() phase {
	return phase{name: "session", run: openSession, gate: func(s *start) string {
		if s.SessionID == "" {
			return "no host session to record"
		}
		return ""
	}}
}

func openSession(_ context.Context, s *start) ([]block, error) {
	this := session.Start{Source: string(s.Source), At: s.env.Now}
	duplicate := false
	err := session.In(s.env.Dirs).Update(s.SessionID, func(state *session.State) {
		if duplicate = state.Repeats(this); !duplicate {
			state.LastStart = this
			s.describe(state)
		}
	})
	switch {
	case duplicate:
		return nil, errDuplicate
	case err != nil:
		return nil, fmt.Errorf("will not be recorded: %w", err)
	}
	return nil, nil
}

func (s *start) describe(state *session.State) {
	if state.StartedAt.IsZero() {
		found, _ := s.env.Project()
		state.StartedAt, state.Root, state.Branch = s.env.Now, found.Root, found.Branch()
	}
	state.Host, state.SeenAt = string(s.Host), s.env.Now
	state.Resumed = state.Resumed || s.Source == Resume
	state.Process = process.Identify(s.PID)
	state.OwnProcess = s.Host == Claude && s.env.Getenv("CLAUDE_PID") != ""
	state.Report(s.Model, s.PermissionMode)
	if s.Source == Compact || s.Source == Clear {
		state.Seen = nil // the model has lost its context
	}
}
