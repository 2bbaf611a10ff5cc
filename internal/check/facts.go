package check

import (
	"cmp"

	"github.com/sessionorchestrator/session-orchestrator/internal/check/agent"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/anywhere"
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
	// Anywhere is nil unless the project uses anywhere-agents.
	Anywhere *Anywhere `json:"anywhere_agents,omitempty"`
}

// Anywhere is what anywhere-agents has set up.
type Anywhere struct {
	Kind  anywhere.Kind  `json:"kind"`
	Hooks anywhere.Hooks `json:"hooks"`
}

func (f *Facts) leadingModel(live agent.Live) agent.Value {
	switch {
	case live.Model != "":
		return agent.Value{Text: live.Model, Source: agent.Running}
	case f.Host == "claude":
		return f.Claude.Model
	case f.Host == "codex", f.Host == "" && f.Codex.Model.Source == agent.Running && f.Claude.Model.Source != agent.Running:
		return f.Codex.Model
	case f.Host == "":
		return cmp.Or(f.Claude.Model, f.Codex.Model)
	}
	return agent.Value{}
}
