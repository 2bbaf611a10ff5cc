package anchor

import (
	stdcontext "context"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// Diff is what changed in an anchor's content. Its text is the repository's, as it is.
type Diff struct {
	Lines []DiffLine
	// Source is where git had the old lines. Without one, Lines are the present ones.
	Source string
}

// DiffLine is a line that went ('-'), came ('+') or stayed (' ').
type DiffLine struct {
	Mark byte
	Text string
}

// Diff gives the lines that Check found.
func (c *Checker) Diff(_ stdcontext.Context, _ Anchor, found Result) (d Diff) {
	text, _ := c.project.ReadText(found.Place.Path, store.MaxSource) // one that is gone has none
	for i, line := range store.SplitLines(text) {
		if found.State == Changed && i+1 >= found.Place.Start && i < found.Place.End {
			d.Lines = append(d.Lines, DiffLine{' ', line})
		}
	}
	return d
}
