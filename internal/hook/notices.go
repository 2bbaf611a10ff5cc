package hook

import (
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

// notice is the one line by which the person sees memory at work, or empty if they turned those off.
func (c *call) notice(verb string, entries []memory.Entry) string {
	const mostNamed, cells = 3, 90
	if len(entries) == 0 || !c.env.Notices() {
		return ""
	}
	titles := make([]string, len(entries))
	for i, entry := range entries {
		titles[i] = term.Cut(term.Scrub(entry.Title()), cells/min(len(entries), mostNamed))
		if entry.Stale() {
			titles[i] += " [stale]"
		}
	}
	return term.CutBytes("📚 "+verb+": "+term.List(titles, mostNamed), 600)
}
