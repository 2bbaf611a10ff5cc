package claims

import (
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
)

const (
	minQuote  = 8  // units from which a quote says enough to stand alone
	maxShift  = 4  // units by which a span may shift without having moved
	edgeBytes = 16 // of context, by which a changed span's ends are found
)

// find says what became of a bundle that has a quote.
func (f *file) find(b Bundle, as role) Side {
	q, _ := b.quote()
	match, untouched := f.untouched(q)
	if !untouched {
		q, match = f.search(b, q, as)
	}
	side := Side{Bundle: b, State: State(match.State), start: match.Start, end: match.End, compared: q}
	switch {
	case match.State == anchor.Missing:
		return Side{Bundle: b, State: Orphaned, compared: q}
	case match.State == anchor.Changed:
		side.start, side.end = f.edges(q, match)
	case match.State == anchor.Moved && f.inPlace(q, match.Start):
		side.State = Unchanged
	}
	side.Now, side.Line = strings.Clone(f.Text[side.start:side.end]), f.Line(side.start)
	side.margin = marginOf(f.Text[:side.start])
	return side
}

// untouched serves the usual case without splitting the file into tokens: the
// quote is there once, at its very offset, between all that was around it.
func (f *file) untouched(q anchor.Quote) (anchor.Match, bool) {
	start := strings.Index(f.Text, q.Exact)
	if start < 0 || strings.TrimSpace(q.Exact) == "" {
		return anchor.Match{}, false
	}
	end := start + len(q.Exact)
	beyond, sameSuffix := strings.CutPrefix(f.Text[end:], q.Suffix)
	// A suffix that the end of the file cut short does not show that the line still ends there.
	lineEnds := beyond == "" || strings.Contains(q.Suffix, "\n") || len(q.Suffix) >= contextUnits
	return anchor.Match{State: anchor.Unchanged, Start: start, End: end},
		sameSuffix && lineEnds && strings.HasSuffix(f.Text[:start], q.Prefix) && f.units(start) == q.Start && !strings.Contains(f.Text[end:], q.Exact)
}

// search returns the quote that it looked for in the end, and what it found.
func (f *file) search(b Bundle, q anchor.Quote, as role) (anchor.Quote, anchor.Match) {
	source := f.source(as)
	match := source.Find(q)
	if wider, ok := widened(q); ok && as == codeRole && !f.keepsItsLead(q, match) {
		q, match = wider, source.Find(wider)
	}
	if at, marked := f.marker(b); marked && match.State == anchor.Ambiguous {
		near := q
		near.Start = f.units(at)
		match = source.Find(near)
		match.State = anchor.Moved
	}
	return q, match
}

// widened extends a bare value over the start of its line: any "5" in a file would pass for the 5 in "limit = 5".
func widened(q anchor.Quote) (anchor.Quote, bool) {
	lead := leadOf(q)
	if strings.TrimSpace(lead) == "" || anchor.Units(q.Exact) >= minQuote && strings.ContainsAny(q.Exact, "=:( \n") {
		return q, false
	}
	q.Prefix, q.Exact = strings.TrimSuffix(q.Prefix, lead), lead+q.Exact
	if q.Start >= 0 {
		q.Start = max(0, q.Start-anchor.Units(lead))
	}
	return q, true
}

// leadOf returns the recorded text before a quote on its line, without a word that the context may have cut.
func leadOf(q anchor.Quote) string {
	lead := q.Prefix[strings.LastIndexByte(q.Prefix, '\n')+1:]
	if anchor.Units(lead) >= contextUnits-1 {
		_, lead, _ = strings.Cut(lead, " ")
	}
	return strings.TrimLeft(lead, " \t")
}

func (f *file) keepsItsLead(q anchor.Quote, match anchor.Match) bool {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	return match.State.Fresh() && strings.HasSuffix(squeeze(f.Text[max(0, match.Start-4*contextUnits):match.Start]), squeeze(leadOf(q)))
}

// marker returns where the author's "hibi:claim id=…" for a bundle is.
func (f *file) marker(b Bundle) (offset int, ok bool) {
	s, ok := b.selector(markerKind)
	if !ok {
		return 0, false
	}
	marker := "hibi:claim id=" + s.ID
	for at := range occurrences(f.Text, marker) {
		if standsAlone(f.Text, at, at+len(marker)) {
			return at, true
		}
	}
	return 0, false
}

// inPlace reports whether an offset is the recorded one, in this checkout or in one with other line ends.
func (f *file) inPlace(q anchor.Quote, offset int) bool {
	above := f.Text[:offset]
	now := f.units(offset)
	then := now
	switch wasCRLF := strings.Contains(q.Prefix+q.Exact+q.Suffix, "\r\n"); {
	case !wasCRLF:
		then -= strings.Count(above, "\r\n")
	case !strings.Contains(above, "\r\n"):
		then += strings.Count(above, "\n")
	}
	return slices.ContainsFunc([]int{now, then}, func(at int) bool { return max(at-q.Start, q.Start-at) <= maxShift })
}

// edges extends a changed span, within its lines, to the text that was on either side of it.
// A search by similarity leaves out what was added at an end.
func (f *file) edges(q anchor.Quote, match anchor.Match) (start, end int) {
	start, end = match.Start, match.End
	lineStart := strings.LastIndexByte(f.Text[:start], '\n') + 1
	trail, _, _ := strings.Cut(f.Text[end:], "\n")
	before := q.Prefix[max(strings.LastIndexByte(q.Prefix, '\n')+1, len(q.Prefix)-edgeBytes):]
	after, _, _ := strings.Cut(q.Suffix[:min(len(q.Suffix), edgeBytes)], "\n")
	if strings.TrimSpace(before) == "" {
		start = lineStart
	} else if i := strings.LastIndex(f.Text[lineStart:start], before); i >= 0 {
		start = lineStart + i + len(before)
	}
	if strings.TrimSpace(after) == "" {
		end += len(trail)
	} else if i := strings.Index(trail, after); i >= 0 {
		end += i
	}
	return trimmed(f.Text, start, end)
}

// trimmed returns a span without the white space at its ends.
func trimmed(text string, start, end int) (from, to int) {
	span := strings.TrimSpace(text[start:end])
	from = start + strings.Index(text[start:end], span)
	return from, from + len(span)
}
