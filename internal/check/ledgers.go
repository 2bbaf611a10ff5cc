package check

import (
	"fmt"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

// LedgerUnreadable is the id of the findings that the memory banner has notes of its own for.
const LedgerUnreadable = "ledger-unreadable"

func (r *reading) ledgers() []finding.Finding {
	if r.Learnings == nil || r.Occasion != Asked && !r.env.Config().Persistence {
		return nil
	}
	history, learnings := r.History(), r.Learnings() // in this order, since a start reads the learnings ahead
	found := append(damaged(learnings.Damage), damaged(history.Damage)...)
	if at := learnings.Secret; at != nil {
		found = append(found, secretAt(at.Path, at.Line))
	}
	if r.Occasion == Asked {
		for _, at := range history.Secrets() {
			found = append(found, secretAt(at.Path, at.Line))
		}
		found = append(found, neverClosed(history)...)
	}
	return found
}

// neverClosed explains the note that the memory banner has for this.
func neverClosed(history memory.History) []finding.Finding {
	if history.Count() == 0 || history.Abandoned() < history.Count() {
		return nil
	}
	return []finding.Finding{{
		ID: "sessions-abandoned", Severity: finding.Advice,
		Text: term.Count(history.Count(), "session") + " abandoned, none closed: the agent was killed, or its end did not reach our hook",
		Fix:  "nothing is lost; end a session with the agent's own quit command, and this goes",
	}}
}

func secretAt(file string, line int) finding.Finding {
	return finding.Finding{
		ID: "ledger-secret", Severity: finding.Error, Text: fmt.Sprintf("%s:%d holds what looks like a secret", file, line),
		Fix: "revoke it, and delete it from that line",
	}
}

func damaged(damage memory.Damage) []finding.Finding {
	found := unreadable(LedgerUnreadable, finding.Error, damage.Files)
	for _, faults := range []memory.Faults{damage.Lines, damage.Fields} {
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
