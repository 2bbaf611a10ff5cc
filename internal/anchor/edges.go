package anchor

import (
	"slices"
	"strings"
)

// sameEdges keeps "limit = 12" from being found in "limit = 12 * 2". Code that started a
// line or ended an expression must still do so, unless it was only joined to its old neighbour.
func (q *quoteSearch) sameEdges(r run) bool {
	if q.in.syntax.prose {
		return true
	}
	before, after := q.context(q.in.offsets(r))
	startedLine := q.quoted.from == 0 && (q.Prefix == "" || q.lead != q.Prefix)
	sameStart := !startedLine || q.in.breaksAt(r.from) || before && strings.TrimSpace(q.Prefix) != ""
	return sameStart && (q.sameEnd(r) || after && strings.TrimSpace(q.Suffix) != "")
}

func (q *quoteSearch) sameEnd(r run) bool {
	switch {
	case q.in.breaksAt(r.to):
		return true
	case q.quoted.to < len(q.recorded.tokens()): // its line went on
		return !q.recorded.isOneOf(q.quoted.to, closers) || q.in.isOneOf(r.to, closers)
	case q.Suffix != "" && q.trail == q.Suffix: // its line ended beyond what was recorded
		return true
	}
	// It ended its line, which may have gained a separator.
	return q.in.syntax.layout == freeForm && q.in.isOneOf(r.to, ",;") && q.in.breaksAt(r.to+1)
}

// closers are the marks that end an expression.
const closers = ",;)]}"

// isOneOf reports whether the token at index i is one of some marks.
func (s *Source) isOneOf(i int, marks string) bool {
	t := s.tokens()[i]
	return t.end == t.start+1 && strings.IndexByte(marks, s.text[t.start]) >= 0
}

// sameIndentation allows for a new width of indentation, where the quote has two depths to show it.
func (q *quoteSearch) sameIndentation(found []token) bool {
	if q.in.syntax.layout == freeForm {
		return true
	}
	var was, is []int
	for i, t := range q.wanted() {
		switch {
		case i == 0 && q.lead == q.Prefix && q.Prefix != "": // its line starts before the prefix
		case found[i].column == 0 && found[i].startsLine: // inside brackets that opened before the quote
		case (t.column == 0) != (found[i].column == 0):
			return false
		case t.column != 0:
			was, is = append(was, int(t.column)-1), append(is, int(found[i].column)-1)
		}
	}
	if slices.Equal(was, is) {
		return true
	}
	widest, nowWidest := slices.Max(was), slices.Max(is)
	return slices.Min(was) < widest && nowWidest > 0 &&
		slices.EqualFunc(was, is, func(a, b int) bool { return a*nowWidest == b*widest })
}
