package all

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/session"
)

// Follow keeps env to the project of a host's session, wherever the agent has gone since. The state may be blank.
func Follow(env *project.Env, h *host.Host, state session.State) {
	env.Follow(cmp.Or(state.Dir, state.Root, projectDir(env, h), env.Dir))
}

// FollowStart is Follow at a start, which after a compaction comes in mid-session.
func FollowStart(env *project.Env, h *host.Host, sessionID string, source host.Source) {
	var state session.State
	if source != host.Startup {
		state, _ = session.In(env.Dirs).Read(sessionID)
	}
	Follow(env, h, state)
}

// FollowSurrounding is Follow for a command, which an agent may be running.
func FollowSurrounding(env *project.Env) {
	if states := namedSessions(env); len(states) > 0 {
		env.Follow(cmp.Or(states[0].Dir, states[0].Root))
		return
	}
	for _, h := range Hosts {
		if dir := projectDir(env, h); dir != "" {
			env.Follow(dir)
			return
		}
	}
	// Some hosts tell their shell nothing. One process may serve several sessions, so it only settles whose a submodule is.
	if here, _ := env.Project(); here.IsSubmodule() {
		around := ancestorSessions(env)
		if slices.ContainsFunc(around, func(state session.State) bool { return state.Root == here.Root }) {
			return
		}
		for _, state := range around {
			if outer, ok := project.Find(state.Root, env.Getenv); ok && state.Root != "" && outer.Includes(here) {
				env.Follow(state.Root)
			}
		}
	}
}

// SessionsAround returns the open sessions that may be running this command. A hook knows its own, and gets none.
func SessionsAround(env *project.Env) []session.State {
	if env.Began != "" {
		return nil
	}
	return append(namedSessions(env), ancestorSessions(env)...)
}

func projectDir(env *project.Env, h *host.Host) string {
	if dir := env.Getenv(h.Variables.ProjectDir); filepath.IsAbs(dir) {
		return dir
	}
	return ""
}

// namedSessions returns the open sessions that the shell's variables name.
func namedSessions(env *project.Env) (states []session.State) {
	for _, live := range Surrounding(env.Getenv) {
		if state, open := session.In(env.Dirs).Read(live.SessionID); open {
			states = append(states, state)
		}
	}
	return states
}

// ancestorSessions returns the open sessions whose host this process descends from.
func ancestorSessions(env *project.Env) []session.State {
	return slices.DeleteFunc(session.In(env.Dirs).List(), func(state session.State) bool { return !state.Process.IsAncestor() })
}
