package check

import (
	"fmt"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/profile"
	"github.com/sessionorchestrator/session-orchestrator/internal/ledger"
	"github.com/sessionorchestrator/session-orchestrator/internal/telemetry/consent"
)

// LedgerUnreadable is the id of the findings that the memory banner has notes of its own for.
const LedgerUnreadable = "ledger-unreadable"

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

func (r *reading) ledgers() []finding.Finding {
	if r.Learnings == nil || r.Occasion != Asked && !r.env.Config().Persistence {
		return nil
	}
	history, learnings := r.History(), r.Learnings() // in this order, since a start reads the learnings ahead
	found := append(damaged(learnings.Damage), damaged(history.Damage)...)
	if at := learnings.Secret; at != nil {
		found = append(found, finding.Finding{
			ID: "ledger-secret", Severity: finding.Error, Text: fmt.Sprintf("%s:%d holds what looks like a secret", at.Path, at.Line),
			Fix: "revoke it, and delete it from that line",
		})
	}
	return found
}

func damaged(damage ledger.Damage) []finding.Finding {
	found := unreadable(LedgerUnreadable, finding.Error, damage.Files)
	for _, faults := range []ledger.Faults{damage.Lines, damage.Fields} {
		if faults.Count == 0 {
			continue
		}
		text := faults.First[0].Error()
		if faults.Count > 1 {
			text += fmt.Sprintf(", and %d more like it", faults.Count-1)
		}
		found = append(found, finding.Finding{ID: LedgerUnreadable, Severity: finding.Warning, Text: text, Fix: "correct that line, or delete it"})
	}
	return found
}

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
