package phases

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/session"
	"github.com/sessionorchestrator/session-orchestrator/internal/telemetry/outbox"
)

var errResumed = errors.New("resumed since we looked")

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
	return nil, s.recordAbandoned()
}

// recordAbandoned closes the sessions of any project that are over. It
// tells of a failure only in the project concerned, and for a week.
func (s *start) recordAbandoned() (failure error) {
	const patience = 7 * 24 * time.Hour
	sessions := session.In(s.env.Dirs)
	here, _ := s.env.Project()
	for _, over := range sessions.Abandoned(s.env.Now) {
		if over.ID == s.SessionID {
			continue
		}
		err := sessions.Close(over.ID, func(state session.State) error {
			if !state.Abandoned(s.env.Now) {
				return errResumed
			}
			unended := state.EndedAt.IsZero()
			if unended && state.Resting {
				state.EndedAt = state.SeenAt // it was not cut off
			}
			if err := s.memory.RecordSession(state); err != nil && s.env.Now.Sub(state.SeenAt) < patience {
				return err
			}
			if unended { // or its end has made the usage record
				_ = outbox.Add(s.env, state, state.SeenAt) // not worth a line of the banner
			}
			return nil
		})
		if err != nil && !errors.Is(err, errResumed) && over.Root == here.Root {
			failure = fmt.Errorf("an earlier one could not be recorded: %w", err)
		}
	}
	return failure
}

func (s *start) describe(state *session.State) {
	if state.StartedAt.IsZero() {
		found, _ := s.env.Project()
		state.StartedAt, state.Root, state.Main, state.Branch = s.env.Now, found.Root, found.Main, found.Branch()
		state.Dir, state.Resumed = s.env.Began, s.Source == Resume || s.Source == Compact
		state.Cleared = s.Source == Clear
	}
	state.Host, state.SeenAt, state.EndedAt = string(s.Host), s.env.Now, time.Time{}
	state.Attended = state.Attended || s.Attended
	state.Process = process.Identify(s.PID)
	state.OwnProcess = s.host.Life.Single && s.env.Getenv(s.host.Life.PID) != ""
	state.Report(s.Model, s.PermissionMode)
	if s.Source == Resume || s.Source == Compact || s.Source == Clear {
		state.Seen = slices.Clone(s.known) // the model has lost the rest of its context
	}
}
