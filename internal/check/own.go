package check

import (
	"errors"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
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

const idSettings = "settings-unreadable"

// unreadableSettings reports a host's files. Only those that the host cannot read either are errors.
func unreadableSettings(id string, problems []error) []finding.Finding {
	found := unreadable(id, finding.Error, problems)
	for i, err := range problems {
		if errors.Is(err, project.ErrOutside) {
			found[i].Severity = finding.Advice
		}
	}
	return found
}

func unreadable(id string, severity finding.Severity, problems []error) []finding.Finding {
	var found []finding.Finding
	for _, err := range problems {
		found = append(found, finding.Unreadable(id, severity, err))
	}
	return found
}
