package claims

import (
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims/selector"
)

// maxShift is the units by which a span may shift without having moved.
const maxShift = 4

// find asks what became of a bundle that has a quote, and gives the answer in Hibi's terms.
func (f *file) find(b selector.Bundle, known twins, as role) Side {
	q, _ := Side{Bundle: b, twins: known}.quote()
	position, placed := b.Position()
	q.Near = f.ruler.Offset(position)
	match := f.source(as).Find(q)
	if at, marked := f.marker(b.Marker()); marked && match.State == anchor.Ambiguous {
		q.Near = at
		match = f.source(as).Find(q)
		match.State = anchor.Unchanged
	}
	side := Side{Bundle: b, role: as, twins: known, copies: match.Copies, State: State(match.State), start: match.Start, end: match.End, compared: match.Compared}
	switch {
	case match.State == anchor.Missing:
		side.State = Orphaned
		return side
	case match.State == anchor.Unchanged && placed && !f.inPlace(q, position, match.Start):
		side.State = Moved
	}
	side.Now, side.Line = strings.Clone(secret.Mask(f.Text[side.start:side.end])), f.Line(side.start)
	side.margin = marginOf(f.Text[:side.start])
	return side
}

// marker returns where the author's "hibi:claim id=…" is.
func (f *file) marker(id string) (offset int, ok bool) {
	if id == "" {
		return 0, false
	}
	marker := "hibi:claim id=" + id
	for at := range occurrences(f.Text, marker) {
		if standsAlone(f.Text, at, at+len(marker)) {
			return at, true
		}
	}
	return 0, false
}

// inPlace reports whether an offset is the recorded position, in this checkout or in one with other line ends.
func (f *file) inPlace(q anchor.Quote, position, offset int) bool {
	above := f.Text[:offset]
	now := f.ruler.Units(offset)
	then := now
	switch wasCRLF := strings.Contains(q.Prefix+q.Exact+q.Suffix, "\r\n"); {
	case now == position:
	case !wasCRLF:
		then -= strings.Count(above, "\r\n")
	case !strings.Contains(above, "\r\n"):
		then += strings.Count(above, "\n")
	}
	return slices.ContainsFunc([]int{now, then}, func(at int) bool { return max(at-position, position-at) <= maxShift })
}
