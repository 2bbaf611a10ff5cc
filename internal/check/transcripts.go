package check

import (
	"fmt"

	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/past"
)

// transcripts is left to the check command: a start must not depend on how many there are.
func (r *reading) transcripts() (found []finding.Finding) {
	if r.Occasion != Asked || r.env.PastOff() != "" {
		return nil
	}
	for _, h := range all.Hosts {
		if path, strange := past.Strange(r.env, h); strange {
			found = append(found, finding.Finding{
				ID: "transcript-format", Severity: finding.Warning,
				Text: fmt.Sprintf("%s writes its transcripts in a format that we do not understand, so past misses its sessions: %s", h.Title, path),
				Fix:  "upgrade session-orchestrator",
			})
		}
	}
	return found
}
