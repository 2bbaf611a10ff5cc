package check

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/probe"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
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

// live returns what a host's session has reported. A session is told only of itself, and
// a person outside any of the latest in the project.
func (r *reading) live(name string) host.Live {
	if r.Live.Host == name {
		return r.Live
	}
	for _, state := range r.open {
		if state.Host == name && state.Model != "" {
			return host.Live{Host: name, Model: state.Model}
		}
	}
	return host.Live{}
}

// version takes the running session's word before that of the program on PATH, which may be newer.
func (r *reading) version(program agent) []finding.Finding {
	name := program.Name
	if program.Installed = r.Live.Host == name; program.Installed {
		if program.Version = probe.FindVersion(r.Live.Version); program.Version != "" {
			return nil
		}
	}
	var err error
	if path := probe.Find(r.env, name); path != "" {
		program.Installed = true
		program.Version, err = probe.Version(r.ctx, r.env, r.policy, path)
	} else if program.Installed {
		err = errors.New("it is not on PATH")
	}
	if err == nil {
		return nil
	}
	return []finding.Finding{{
		ID: "version-unknown", Severity: finding.Advice, Text: fmt.Sprintf("the version of %s is unknown: %v", program.Title, err),
		Fix: fmt.Sprintf("see that `%s --version` works, then run `session-orchestrator check`", name),
	}}
}
