package check

import "github.com/sessionorchestrator/session-orchestrator/internal/check/finding"

func (r *reading) bootstrap() (found []finding.Finding) {
	found, r.bootstrapping = r.root.Bootstrap(r.BootstrapExit, r.env.Now)
	return found
}

func (r *reading) packs() []finding.Finding { return r.unlessBootstrapping(r.root.Packs(r.env)) }

// unlessBootstrapping makes advice of what a running bootstrap may be about to mend.
func (r *reading) unlessBootstrapping(found []finding.Finding) []finding.Finding {
	if r.bootstrapping {
		return asAdvice(found)
	}
	return found
}
