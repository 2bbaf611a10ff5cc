package hook

import (
	"errors"

	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/past"
	"github.com/sessionorchestrator/session-orchestrator/internal/past/handover"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// followTurn keeps the session's hand-over ready for the next start, and saves the set-up fixes in its transcript.
func followTurn(c *call) (host.Reply, error) {
	if c.Kind == host.End {
		defer past.Tidy(c.env)
	}
	if c.AgentID != "" {
		return host.Reply{}, nil
	}
	return c.keepHandOver()
}

func (c *call) keepHandOver() (host.Reply, error) {
	if c.Unrecorded {
		return host.Reply{}, nil
	}
	checkout, ok := c.remembering()
	if !ok {
		return host.Reply{}, nil
	}
	edited := c.state.Edited
	if began := project.At(c.state.Root); began.Root != "" && began.Root != checkout.Root {
		if checkout.Main != c.state.Main { // it only visits another repository, and the transcript will tell what it did
			return host.Reply{}, nil
		}
		handover.Leave(c.env, began, c.SessionID)
		edited = nil
	}
	fixes, err := handover.Follow(c.env, checkout, c.Event, edited)
	reply, saveErr := c.saveFixes(fixes)
	return reply, errors.Join(err, saveErr)
}

// remembering returns the checkout, if what the session says and does may be kept.
func (c *call) remembering() (project.Project, bool) {
	checkout, ok := c.env.Project()
	return checkout, ok && c.SessionID != "" && c.env.Config().Persistence && c.env.PastOff() == ""
}
