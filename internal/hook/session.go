package hook

import (
	"context"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/session"
	"github.com/sessionorchestrator/session-orchestrator/memory"
	"github.com/sessionorchestrator/session-orchestrator/phases"
)

func runPhases(c *call) (host.Reply, error) {
	event := phases.Event{
		Host: phases.Host(c.Host.Name), SessionID: c.SessionID, Source: phases.Source(c.Source), Dir: c.Dir, Attended: c.Attended, PID: c.HostPID(),
		Version: c.Version, Model: c.Model, Effort: c.Effort, PermissionMode: c.PermissionMode,
	}
	report := phases.Run(context.Background(), event, phases.Options{Getenv: c.env.Getenv, Now: c.env.Now, Program: c.env.Program, Roots: c.Roots})
	return host.Reply{Message: report.Banner, Context: report.Context}, nil
}

// trackSession keeps an open session's state up with its events.
func trackSession(c *call) (host.Reply, error) {
	var open bool
	c.state, open = c.sessions.Read(c.SessionID)
	if all.Follow(c.env, c.Host, c.state); !open {
		return host.Reply{}, nil
	}
	var edited []string
	if c.Kind == host.AfterTool {
		edited = c.edited()
	}
	follow := func(state *session.State) {
		if c.Kind != host.Prompt || !c.Host.Life.LateStart { // or it could come between a start and its twin
			state.LastStart = session.Start{}
		}
		if c.Host.Life.QuitsSilently && (c.Kind == host.Prompt || c.Kind == host.Stop) {
			state.Resting = c.Kind == host.Stop
		}
		state.Touch(c.env.Now)
		if c.AgentID == "" {
			state.Report(c.Model, c.PermissionMode)
		}
		for _, path := range edited {
			state.Edit(path)
		}
	}
	before := c.state
	if follow(&c.state); c.state.LastStart == before.LastStart && c.state.Resting == before.Resting && c.state.SeenAt.Equal(before.SeenAt) &&
		c.state.Model == before.Model && c.state.PermissionMode == before.PermissionMode && slices.Equal(c.state.Edited, before.Edited) {
		return host.Reply{}, nil // as with most events, so they take no lock
	}
	return host.Reply{}, c.sessions.Update(c.SessionID, follow)
}

func endSession(c *call) (host.Reply, error) {
	err := c.sessions.Close(c.SessionID, func(state session.State) error {
		if state.EndedAt.IsZero() {
			state.EndedAt = c.env.Now
			c.state = state
		}
		return memory.In(c.env).RecordSession(state)
	})
	all.Follow(c.env, c.Host, c.state)
	if err != nil && !c.state.EndedAt.IsZero() {
		// No host shows what an end says. The next start tries again, and tells if that fails too.
		err = c.sessions.Update(c.SessionID, func(state *session.State) { state.EndedAt = c.env.Now })
	}
	return host.Reply{}, err
}
