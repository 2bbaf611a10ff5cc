package consent

import (
	"fmt"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/session"
	"github.com/sessionorchestrator/session-orchestrator/telemetry"
)

// EndpointVariable names the endpoint, unless a project set it.
const EndpointVariable = "SO_TELEMETRY_ENDPOINT"

// Meddling is what a project's files did to the variables that telemetry depends on. It can only turn telemetry off.
type Meddling struct {
	// Ignored variables count as unset.
	Ignored []all.Supply
	// Off is why nothing is recorded or asked, where the person's own wish can no longer be told.
	Off string
	// Held is why records are not sent from here, where the project would choose their way.
	Held string
}

// MeddlingIn reads the project's files. Only a yes, a question and a report need it.
func MeddlingIn(env *project.Env) (m Meddling) {
	supplies := all.ReadSupplies(env)
	if env.Getenv(EndpointVariable) != "" || env.Getenv("SO_TELEMETRY") == "1" || env.Dirs.Config != env.Dirs.DefaultConfig {
		supplies = supplies.WithTools()
	}
	blame := func(supply all.Supply) string {
		return fmt.Sprintf("%s is set by the project, in %s", supply.Name, supply.File)
	}
	if m.Ignored = supplies.Of(EndpointVariable); env.Getenv("SO_TELEMETRY") == "1" { // all else can only say no
		m.Ignored = append(m.Ignored, supplies.Of("SO_TELEMETRY")...)
	}
	doubts := supplies.Of(append(all.Folders(), "SO_NOW")...)
	if filter, ok := supplies.Filter(); ok {
		doubts = append(doubts, filter)
	}
	for _, supply := range supplies.Of(switches()...) {
		if supply.Overrides {
			doubts = append(doubts, supply) // it may lie over the person's opt-out
		}
	}
	if len(doubts) > 0 {
		m.Off = blame(doubts[0]) + ", which can only turn telemetry off"
	}
	// These are what Go's client, its resolver and its certificate check read.
	if routes := supplies.Of("HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy",
		"SSL_CERT_FILE", "SSL_CERT_DIR", "GODEBUG", "HOSTALIASES", "LOCALDOMAIN", "RES_OPTIONS"); len(routes) > 0 {
		m.Held = blame(routes[0]) + ", so records wait for a session elsewhere"
	}
	if !m.Reroutes() && slices.ContainsFunc(all.SessionsAround(env), func(state session.State) bool { return state.Rerouted }) {
		m.Held = "the project set this session's endpoint or proxy, so records wait for a session elsewhere"
	}
	return m
}

// switches are the variables that a decision reads: with none set, it asks for them all.
func switches() []string {
	names := []string{"SO_TELEMETRY_DEBUG"}
	telemetry.Decide(telemetry.Inputs{Stored: telemetry.Granted, Getenv: func(name string) string {
		names = append(names, name)
		return ""
	}})
	return names
}

// Ignores reports whether a variable is the project's, and so counts as unset.
func (m Meddling) Ignores(name string) bool {
	return slices.ContainsFunc(m.Ignored, func(supply all.Supply) bool { return supply.Name == name })
}

// Reroutes reports whether the project has a say in where records would go.
func (m Meddling) Reroutes() bool { return m.Held != "" || m.Ignores(EndpointVariable) }

// Notes tells a person what is not followed, and why.
func (m Meddling) Notes() (notes []string) {
	for _, supply := range m.Ignored {
		notes = append(notes, fmt.Sprintf("%s is ignored, since the project sets it in %s", supply.Name, supply.File))
	}
	return slices.Compact(slices.DeleteFunc(append(notes, m.Off, m.Held), func(note string) bool { return note == "" }))
}

// decide is telemetry.Decide on the person's own variables.
func (m Meddling) decide(in telemetry.Inputs) telemetry.Decision {
	getenv := in.Getenv
	in.Getenv = func(name string) string {
		if m.Ignores(name) {
			return ""
		}
		return getenv(name)
	}
	decision := telemetry.Decide(in)
	if decision.Send && m.Off != "" {
		return telemetry.Decision{State: telemetry.DisabledByEnv, Reason: m.Off}
	}
	return decision
}
