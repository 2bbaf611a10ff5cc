package check

import (
	"github.com/sessionorchestrator/session-orchestrator/internal/check/anywhere"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
)

// Facts are what is really running. Their text is not scrubbed.
type Facts struct {
	OS string `json:"os"`
	// Host is the agent whose session we were called from, if any.
	Host string `json:"host"`
	// Model is that session's, or else the first that an agent is set to use.
	Model host.Value `json:"model"`
	Agents
	Skills Skills `json:"skills"`
	Hooks  Hooks  `json:"hooks"`
	// Anywhere is nil unless the project uses anywhere-agents.
	Anywhere *Anywhere `json:"anywhere_agents,omitempty"`
}

// Anywhere is what anywhere-agents has set up.
type Anywhere struct {
	Kind  anywhere.Kind  `json:"kind"`
	Hooks anywhere.Hooks `json:"hooks"`
}

func (f *Facts) leadingModel(live host.Live) (model host.Value) {
	if live.Model != "" {
		return host.Value{Text: live.Model, Source: host.Running}
	}
	for _, a := range f.each() {
		better := model.Text == "" || a.model.Source == host.Running && model.Source != host.Running
		if f.Host == a.Name || f.Host == "" && better {
			model = *a.model
		}
	}
	return model
}
