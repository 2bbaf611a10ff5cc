package phases

import "github.com/sessionorchestrator/session-orchestrator/internal/project"

// remembered is the project's memory, read once for all the phases that need it.
type remembered struct{}

func remember(*project.Env) remembered { return remembered{} }
