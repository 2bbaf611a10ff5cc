package hook

import (
	"github.com/sessionorchestrator/session-orchestrator/internal/check/header"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
)

// keepModel passes a cleared session's model on to the header of the next, whose start names none.
func keepModel(c *call) (host.Reply, error) {
	if c.Detail != "clear" || c.state.StartedAt.IsZero() {
		return host.Reply{}, nil
	}
	launches := header.LaunchesOf(c.env)
	launch, ok := launches.Of(c.SessionID)
	if !ok {
		return host.Reply{}, nil
	}
	launch.Ended = true
	launch.Report(c.state.Model)
	launch.Report(c.Model)
	return host.Reply{}, launches.Keep(launch, c.SessionID)
}
