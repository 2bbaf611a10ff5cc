package hook

import (
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/session"
)

// What one event may carry.
const (
	maxHeldLines = 24
	maxContext   = 10_000
)

// carry holds back the parts of a reply that the host takes only at another event, and adds those that waited for this one.
func (c *call) carry(reply host.Reply) host.Reply {
	holdsMessage := c.Host.ShowsAtStop && (c.Kind != host.Stop || c.AgentID != "")
	hears := c.TakesContext() && c.AgentID == ""
	keeps := holdsMessage && reply.Message != "" || c.Deaf && reply.Context != ""
	gives := !holdsMessage && c.state.HeldMessage != "" || hears && c.state.HeldContext != ""
	if c.SessionID == "" || c.Kind == host.End || !keeps && !gives {
		return reply
	}
	_ = c.sessions.Update(c.SessionID, func(state *session.State) { // the start has said so if no state can be kept
		lines := strings.Split(join(host.Reply{Message: state.HeldMessage}, reply).Message, "\n")
		reply.Message, state.HeldMessage = strings.Join(lines[:min(len(lines), maxHeldLines)], "\n"), ""
		if holdsMessage {
			reply.Message, state.HeldMessage = "", reply.Message
		}
		switch both := join(host.Reply{Context: state.HeldContext}, reply).Context; {
		case c.Deaf && c.Kind == host.ToolFailed && len(both) < maxContext/2: // several may fail in a row
			reply.Context, state.HeldContext = "", both
		case c.Deaf:
			reply.Context, state.HeldContext = "", reply.Context
		case hears && len(both) < maxContext:
			reply.Context, state.HeldContext = both, ""
		}
	})
	return reply
}
