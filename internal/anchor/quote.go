package anchor

import "strings"

// Quote is a span that was recorded with its text, as a claim's selectors are.
type Quote struct {
	Prefix, Exact, Suffix string
	// Start is where Exact stood, in UTF-16 units, or negative when that is not known.
	Start int
}

// Match is what became of a Quote. Start and End are byte offsets of the text
// as it now stands, and zero when it is Missing.
type Match struct {
	State      State
	Start, End int
}

const (
	contextLength   = 16 // how much context singles a quote out
	minAmbiguous    = 8  // a shorter quote is expected to repeat
	maxUnmovedShift = 4
)

// Find says whether a quote is Unchanged, Moved, Ambiguous, Changed or Missing.
func (s *Source) Find(q Quote) Match {
	if strings.TrimSpace(q.Exact) == "" {
		return Match{State: Missing}
	}
	search := s.searchFor(q, s.syntax)
	if search.quoted.len() == 0 && s != s.prose() { // it quotes a comment
		return s.prose().Find(q)
	}
	places := search.sameTokens()
	if len(places) == 0 && s.syntax.hasTextBlocks() { // it may be from one, where "#" starts no comment
		asText := s.syntax
		asText.lineComments = nil
		places = s.searchFor(q, asText).sameTokens()
	}
	if len(places) == 0 {
		places = search.verbatim()
	}
	if len(places) > 0 {
		return search.choose(places)
	}
	if changed, ok := search.similar(0, len(s.text)); ok {
		return changed
	}
	if s != s.prose() { // it may have been commented out, or quote part of a long string
		if found := s.prose().Find(q); found.State != Missing {
			return Match{Changed, found.Start, found.End}
		}
	}
	return Match{State: Missing}
}

type quoteSearch struct {
	Quote
	in          *Source
	recorded    *Source
	quoted      run // of recorded
	lead, trail string
	near        int
}

// searchFor reads a quote within its own lines, which widens one that starts or ends mid-token.
func (s *Source) searchFor(q Quote, as syntax) *quoteSearch {
	lead, trail := q.Prefix[lineStart(q.Prefix, len(q.Prefix)):], q.Suffix[:lineEnd(q.Suffix, 0)]
	recorded := &Source{text: lead + q.Exact + trail, syntax: as}
	return &quoteSearch{
		Quote: q, in: s, recorded: recorded, lead: lead, trail: trail,
		quoted: recorded.within(len(lead), len(lead)+len(q.Exact)),
		near:   offsetOf(s.text, q.Start),
	}
}

// place is where a quote's text stands.
type place struct{ start, end int }

func (q *quoteSearch) wanted() []token { return q.recorded.tokens()[q.quoted.from:q.quoted.to] }

func (q *quoteSearch) sameTokens() []place {
	wanted := q.wanted()
	var places []place
	for _, r := range q.in.matches(len(wanted), hashOf(wanted, spelling), spelling) {
		if q.sameEdges(r) && q.sameIndentation(q.in.tokens()[r.from:r.to]) {
			places = append(places, q.placeOf(r))
		}
	}
	return places
}

// placeOf gives the quote's own bounds where its text is intact, and else those of its tokens.
func (q *quoteSearch) placeOf(r run) place {
	start, end := q.in.offsets(r)
	if own := start - int(q.wanted()[0].start) + len(q.lead); own >= 0 && strings.HasPrefix(q.in.text[min(own, len(q.in.text)):], q.Exact) {
		return place{own, own + len(q.Exact)}
	}
	return place{start, end}
}

// verbatim finds a quote from inside a string or a comment that opened before its prefix.
// Code that has since been commented out has new text on both sides, and is not found.
func (q *quoteSearch) verbatim() []place {
	var places []place
	for from := 0; ; {
		i := strings.Index(q.in.text[from:], q.recorded.text)
		if i < 0 {
			return places
		}
		start := from + i + len(q.lead)
		end := start + len(q.Exact)
		before, after := strings.HasSuffix(q.in.text[:start], q.Prefix), strings.HasPrefix(q.in.text[end:], q.Suffix)
		if q.fillsLines(start, end) && (before && after && q.Prefix != "" || q.inString(start, end)) {
			places = append(places, place{start, end})
		}
		from = end
	}
}

// fillsLines reports whether the quote's first and last line start and end where they did.
func (q *quoteSearch) fillsLines(start, end int) bool {
	start, end = start-len(q.lead), end+len(q.trail)
	return (q.lead == q.Prefix && q.Prefix != "" || start == 0 || q.in.text[start-1] == '\n') &&
		(q.trail == q.Suffix && q.Suffix != "" || end == len(q.in.text) || q.in.text[end] == '\n')
}

// inString reports whether the first token here holds several of the quote's.
func (q *quoteSearch) inString(start, end int) bool {
	here := q.in.within(start, end)
	return here.len() > 0 && here.len() < q.quoted.len()
}

// context reports whether the text on each side of a place is what was recorded, blanks aside.
func (q *quoteSearch) context(start, end int) (before, after bool) {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	text, reach := q.in.text, 16*contextLength
	prefix, suffix := q.Prefix[max(0, len(q.Prefix)-contextLength):], q.Suffix[:min(len(q.Suffix), contextLength)]
	return strings.HasSuffix(squeeze(text[max(0, start-reach):start]), squeeze(prefix)),
		strings.HasPrefix(squeeze(text[end:min(len(text), end+reach)]), squeeze(suffix))
}

// choose takes the place with the most context, and then the nearest.
func (q *quoteSearch) choose(places []place) Match {
	best, most, complete := place{}, -1, 0
	for _, p := range places {
		sides := count(q.context(p.start, p.end))
		if sides == 2 {
			complete++
		}
		if sides > most || sides == most && distance(p.start, q.near) < distance(best.start, q.near) {
			best, most = p, sides
		}
	}
	if most < 2 {
		if changed, ok := q.editedInPlace(best); ok {
			return changed
		}
	}
	state := Unchanged
	switch {
	case complete > 1 && Units(q.Exact) >= minAmbiguous:
		state = Ambiguous
	case q.Start >= 0 && distance(Units(q.in.text[:best.start]), q.Start) > maxUnmovedShift:
		state = Moved
	}
	return Match{state, best.start, best.end}
}

// editedInPlace finds similar text between the whole prefix and suffix. When there is
// some, what was found elsewhere is only a twin of the quote.
func (q *quoteSearch) editedInPlace(twin place) (Match, bool) {
	text := q.in.text
	start := strings.Index(text, q.Prefix)
	if start < 0 {
		return Match{}, false
	}
	start += len(q.Prefix)
	length := strings.Index(text[start:min(len(text), start+2*len(q.Exact)+len(q.Suffix))], q.Suffix)
	if length <= 0 || twin.start < start+length && start < twin.end {
		return Match{}, false
	}
	return q.similar(start, start+length)
}

// similar looks between two offsets for what the quote was changed into.
func (q *quoteSearch) similar(start, end int) (Match, bool) {
	pattern := make([]uint64, q.quoted.len())
	for i, t := range q.wanted() {
		pattern[i] = t.hash
	}
	area := q.in.within(start, end)
	near := max(0, q.in.within(q.near, q.near).from-area.from)
	found, ok := mostSimilar(pattern, q.in.tokens()[area.from:area.to], spelling, near)
	if !ok {
		return Match{}, false
	}
	start, end = q.in.offsets(run{area.from + found.from, area.from + found.to})
	return Match{Changed, start, end}, true
}

func count(a, b bool) int {
	switch {
	case a && b:
		return 2
	case a || b:
		return 1
	}
	return 0
}
