package check

import (
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/profile"
)

// shellProfile only advises in a hook: if the person reads our message, nothing got in its way.
func (r *reading) shellProfile() []finding.Finding {
	found := profile.Read(r.env)
	switch {
	case r.InHook:
		return asAdvice(found)
	case r.Occasion == Asked && !slices.ContainsFunc(found, finding.Finding.Pressing):
		return append(found, profile.Try(r.ctx, r.env)...)
	}
	return found
}
