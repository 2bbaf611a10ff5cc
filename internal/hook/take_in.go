package hook

import (
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

// takeInSaves does for the model's commands what their sandbox forbade: hosts run hooks outside it.
func takeInSaves(c *call) (host.Reply, error) { return host.Reply{}, memory.In(c.env).TakeIn(false) }

// takeInAll also looks at the ledgers, which a pull between two turns could overwrite. A start does this among its phases.
func takeInAll(c *call) (host.Reply, error) { return host.Reply{}, memory.In(c.env).TakeIn(true) }
