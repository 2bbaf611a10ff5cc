package anchor

import (
	"slices"
	"strings"
)

// edge says what may stand beside a run, so that "limit = 12" is not found in "limit = 12 * 2".
// A line break always may, and so may the run's old neighbours.
type edge int

const (
	lineEdge      edge = iota
	separatorEdge      // a comma or a semicolon that ends the line
	closerEdge         // any mark that ends an expression
	openEdge           // anything
)

// closers are the marks that end an expression.
const closers = ",;)]}"

func (t trace) startsAt(s *Source, r run) bool {
	return t.start == openEdge || s.breaksAt(r.from) || t.around.precede(s, r.from)
}

func (t trace) endsAt(s *Source, r run) bool {
	switch {
	case t.endsByIndentation(s) && s.continues(r):
		return false
	case t.end == openEdge, s.breaksAt(r.to), t.around.follow(s, r.to):
		return true
	case t.end == closerEdge:
		return s.isOneOf(r.to, closers)
	}
	return t.end == separatorEdge && s.syntax.layout == freeForm && s.isOneOf(r.to, ",;") && s.breaksAt(r.to+1)
}

// isOneOf reports whether the token at index i is one of some marks.
func (s *Source) isOneOf(i int, marks string) bool {
	t := s.tokens()[i]
	return t.end == t.start+1 && strings.IndexByte(marks, s.text[t.start]) >= 0
}

// endsByIndentation reports whether the run is a block with no closing mark, as a Python function
// is. A line added at its end is a change, though all its old tokens stand.
func (t trace) endsByIndentation(s *Source) bool { return t.block && s.syntax.layout >= indented }

// continues reports whether the line after a run is indented under its first.
func (s *Source) continues(r run) bool {
	tokens := s.tokens()
	return r.to < len(tokens) && tokens[r.from].depth > 0 && tokens[r.to].depth > tokens[r.from].depth
}

// surelyStands reports whether lines that are there as they were written are still code, and whole.
// It serves the usual case without splitting s into tokens, and says no when in doubt.
func (t trace) surelyStands(s *Source, start, end int) bool {
	return t.prose || s.syntax.surelyCode(s.text[:start]) && (!t.endsByIndentation(s) || surelyEnds(s.text[start:end], s.text[end:]))
}

// surelyEnds reports whether the text after a block adds nothing to it.
func surelyEnds(block, after string) bool {
	for line := range strings.Lines(after) {
		if next := strings.TrimSpace(line); next != "" {
			return indentOf(line) <= indentOf(block) && !strings.ContainsAny(next[:1], "#-/")
		}
	}
	return true
}

// columns are how far some tokens, and the lines above and below them, were indented.
type columns struct {
	tokens []token
	// cut says that the first token's line starts before what was recorded.
	cut          bool
	above, below int
}

// fit allows for a new width of indentation, where two depths or a neighbouring line show it.
func (c *columns) fit(s *Source, r run) bool {
	if c == nil || s.syntax.layout == freeForm {
		return true
	}
	var was, is []int
	for i, t := range c.tokens {
		switch found := s.tokens()[r.from+i]; {
		case i == 0 && c.cut:
		case found.column == 0 && found.startsLine: // inside brackets that opened before the quote
		case (t.column == 0) != (found.column == 0):
			return false
		case t.column != 0:
			was, is = append(was, int(t.column)-1), append(is, int(found.column)-1)
		}
	}
	if slices.Equal(was, is) {
		return true
	}
	widest, nowWidest := slices.Max(was), slices.Max(is)
	scaled := func(a, b int) bool { return a*nowWidest == b*widest }
	start, end := s.offsets(r)
	above, below := marginsAround(s.text[:start], s.text[end:])
	shown := slices.Min(was) < widest || c.above >= 0 && scaled(c.above, above) || c.below > 0 && scaled(c.below, below)
	return shown && widest > 0 && nowWidest > 0 && slices.EqualFunc(was, is, scaled)
}

// marginsAround returns the indentation of the nearest line above, or -1 if that is cut or a comment, and of the nearest line below.
func marginsAround(before, after string) (above, below int) {
	before = strings.TrimRight(before[:lineStart(before, len(before))], " \t\r\n")
	above = -1
	if start := lineStart(before, len(before)); start > 0 && before[start] != '#' {
		above = widthOf(before[start:])
	}
	after = after[lineEnd(after, 0):]
	return above, widthOf(after[lineStart(after, len(after)-len(strings.TrimLeft(after, " \t\r\n"))):])
}

// widthOf measures a line's indentation, with a tab as eight.
func widthOf(line string) int {
	margin := line[:indentOf(line)]
	return len(margin) + 7*strings.Count(margin, "\t")
}
