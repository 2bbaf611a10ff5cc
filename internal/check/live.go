package check

import (
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/check/agent"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/session"
)

// OpenSessions returns the sessions that are live in env's project, the latest first.
func OpenSessions(env *project.Env) []session.State {
	found, _ := env.Project()
	open := slices.DeleteFunc(session.In(env.Dirs).List(), func(s session.State) bool {
		return s.Root != found.Root || s.Abandoned(env.Now)
	})
	slices.SortStableFunc(open, func(a, b session.State) int { return b.SeenAt.Compare(a.SeenAt) })
	return open
}

// live returns what host's session has reported. A session is told only of itself, and
// a person outside any of the latest in the project.
func (r *reading) live(host string) agent.Live {
	if r.Live.Host == host {
		return r.Live
	}
	for _, state := range r.open {
		if state.Host == host && state.Model != "" {
			return agent.Live{Host: host, Model: state.Model}
		}
	}
	return agent.Live{}
}
