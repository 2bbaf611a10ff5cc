package phases

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/status"
)

const maxOthersNamed = 3

func otherAgentsPhase() phase {
	return phase{name: "other-agents", run: tellOfOthers, gate: func(s *start) string {
		if s.Source == Compact {
			return "the session is under way"
		}
		return inProject(s)
	}}
}

func tellOfOthers(_ context.Context, s *start) ([]block, error) {
	board, err := status.In(s.env.Dirs).Read(s.env.Now)
	if err != nil {
		return nil, err
	}
	others := s.othersAmong(board.Sessions())
	if len(others) == 0 {
		return nil, nil
	}
	names := make([]string, len(others))
	for i, other := range others {
		names[i] = describeOther(other, s.env.Now)
	}
	fact := fmt.Sprintf("%s in this checkout: %s", term.Count(len(others), "other session"), term.List(names, maxOthersNamed))
	blocks := []block{say(model, keep, fact+". Files may change under you: leave alone any change that you did not make, and stage only your own.")}
	if slices.ContainsFunc(others, status.Session.InTurn) { // one at rest is no reason to warn the person
		blocks = append(blocks, say(person, keep, "⚠ "+fact))
	}
	return blocks, nil
}

// othersAmong returns the live sessions in this checkout that are not, and were not, this one.
func (s *start) othersAmong(sessions []status.Session) []status.Session {
	found, _ := s.env.Project()
	own := s.ownIDs()
	others := slices.DeleteFunc(sessions, func(other status.Session) bool {
		return other.Project != found.Root || !other.Live() || !slices.Contains(all.Names(), other.Agent) || slices.Contains(own, other.ID)
	})
	if len(others) == 0 || s.PID == 0 {
		return others
	}
	// A session at rest in our own process may be this one before a /clear, or one whose end is
	// yet to be reported. Where a host runs one at a time, its /clear ends any.
	here := process.Identify(s.PID)
	replaced := s.Source == Clear && s.host.Life.Single
	return slices.DeleteFunc(others, func(other status.Session) bool {
		return other.Process() == here && other.Agent == string(s.Host) && (!other.InTurn() || replaced)
	})
}

// ownIDs names this session. When a model runs `start` itself, its shell's variables do.
func (s *start) ownIDs() []string {
	if s.SessionID != "" {
		return []string{status.SessionID(string(s.Host), s.SessionID)}
	}
	var ids []string
	for _, live := range all.Surrounding(s.env.Getenv) {
		ids = append(ids, status.SessionID(live.Host, live.SessionID))
	}
	return ids
}

func describeOther(other status.Session, now time.Time) string {
	doing := string(other.State)
	switch other.State {
	case status.Approval:
		doing = "waiting for approval"
	case status.Error:
		doing = "stopped by an error"
	case status.Idle, status.Working:
	}
	return fmt.Sprintf("%s (%s, %s)", other.Agent, doing, term.Age(other.Age(now)))
}
