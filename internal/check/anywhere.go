package check

import (
	"github.com/sessionorchestrator/session-orchestrator/internal/check/anywhere"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
)

func (r *reading) bootstrap() (found []finding.Finding) {
	found, r.bootstrapping = r.root.Bootstrap(r.BootstrapExit, r.env.Now)
	return found
}

func (r *reading) anywhereHooks() (found []finding.Finding) {
	if r.root.Kind == "" {
		return nil
	}
	r.Anywhere = &Anywhere{Kind: r.root.Kind}
	r.Anywhere.Hooks, found = r.root.Hooks(r.ctx, r.env, r.Claude.Settings, r.policy)
	return r.unlessBootstrapping(found)
}

func (r *reading) drift() []finding.Finding {
	if r.root.Kind == "" {
		return nil
	}
	return r.unlessBootstrapping(append(r.root.Drift(r.env, r.Claude, r.Codex), anywhere.CodexNeeds(r.Codex)...))
}

func (r *reading) packs() []finding.Finding { return r.unlessBootstrapping(r.root.Packs(r.env)) }

// unlessBootstrapping makes advice of what a running bootstrap may be about to mend.
func (r *reading) unlessBootstrapping(found []finding.Finding) []finding.Finding {
	if r.bootstrapping {
		return asAdvice(found)
	}
	return found
}
