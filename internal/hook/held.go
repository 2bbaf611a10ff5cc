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
	now := reply
	err := c.sessions.Update(c.SessionID, func(state *session.State) {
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
		case hears && state.HeldContext != "": // the older goes first
			reply.Context, state.HeldContext = state.HeldContext, reply.Context
		}
	})
	if err != nil && keeps { // the start has said that no state can be kept
		c.Deaf = false
		return now
	}
	return reply
}
