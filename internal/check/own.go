package check

import (
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/telemetry/consent"
)

func (r *reading) ownFiles() []finding.Finding {
	found := slices.Concat(
		unreadable("session-config-unreadable", finding.Warning, r.env.Config().Problems),
		unreadable("owner-unreadable", finding.Warning, r.env.Owner().Problems),
	)
	if r.env.Dirs.Home == "" {
		found = append(found, finding.Finding{
			ID: "home-unset", Severity: r.unlessStarting(), Text: "the user's settings cannot be checked, since HOME is not set", Fix: "set HOME",
		})
	}
	if _, err := consent.Read(r.env.Dirs); err != nil && r.env.Dirs.Config != "" {
		found = append(found, finding.Finding{
			ID: "telemetry-unreadable", Severity: finding.Warning, Text: err.Error(),
			Fix: "run `session-orchestrator telemetry reset`, which keeps a copy",
		})
	}
	return found
}
