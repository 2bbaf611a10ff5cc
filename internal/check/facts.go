package check

import (
	"cmp"

	"github.com/sessionorchestrator/session-orchestrator/internal/check/agent"
)

// Facts are what is really running. Their text is not scrubbed.
type Facts struct {
	OS string `json:"os"`
	// Host is the agent whose session we were called from, if any.
	Host string `json:"host"`
	// Model is that session's, or else the first that an agent is set to use.
	Model  agent.Value  `json:"model"`
	Claude agent.Claude `json:"claude"`
	Codex  agent.Codex  `json:"codex"`
	Skills Skills       `json:"skills"`
	Hooks  Hooks        `json:"hooks"`
}

// Hooks says where our hooks are registered.
type Hooks struct {
	// Known is false when the settings could not be read, so that Count proves nothing.
	Known bool `json:"known"`
	// Count is the number of events that the calling host, or else the best-served one, sends us.
	Count int `json:"count"`
}

func (f *Facts) leadingModel(live agent.Live) agent.Value {
	switch {
	case live.Model != "":
		return agent.Value{Text: live.Model, Source: agent.Running}
	case f.Host == "claude":
		return f.Claude.Model
	case f.Host == "codex":
		return f.Codex.Model
	case f.Host == "":
		return cmp.Or(f.Claude.Model, f.Codex.Model)
	}
	return agent.Value{}
}
