package anchor

import (
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor/lex"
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
	switch {
	case t.start == openEdge:
		return true
	case !s.breaksAt(r.from):
		return t.around.precede(s, r.from)
	case t.lexer == lex.Plain:
		return true
	}
	now := s.decoratorsAbove(int(s.tokens()[r.from].Start))
	return now == t.decorators || t.decorators == unknownCount && (now == 0 || t.around.precede(s, r.from))
}

func (s *Source) decoratorsAbove(offset int) int {
	start := lex.LineStart(s.text, offset)
	count, _ := s.syntax.Decorators(s.text[:start+lex.IndentOf(s.text[start:])])
	return count
}

func (t trace) endsAt(s *Source, r run) bool {
	switch {
	case t.endsByIndentation(s) && s.continues(r):
		return false
	case t.end == openEdge:
		return true
	case s.goesOn(r) && !t.goesOn:
		return false
	case s.breaksAt(r.to), t.around.follow(s, r.to):
		return true
	}
	next := s.tokens()[r.to]
	if t.end == closerEdge { // the mark may be one that does not count, and so be the end of our last token
		return next.Is(closers) || strings.IndexByte(closers, s.text[s.tokens()[r.to-1].End-1]) >= 0
	}
	return t.end == separatorEdge && next.Is(",;") && s.listGoesOn(r.to+1) && (s.breaksAt(r.to+1) || t.around.follow(s, r.to+1))
}

// goesOn reports whether what follows a run carries its last expression on, as a chained call does.
func (s *Source) goesOn(r run) bool { return r.to < len(s.tokens()) && s.tokens()[r.to].Continues }

// endsByIndentation reports whether the run is a block with no closing mark, as a Python function
// is. A line added at its end is a change, though all its old tokens stand.
func (t trace) endsByIndentation(s *Source) bool { return t.block && s.syntax.Layout >= lex.Indented }

// continues reports whether the line after a run is indented under its first.
func (s *Source) continues(r run) bool {
	tokens := s.tokens()
	return r.to < len(tokens) && tokens[r.from].Depth > 0 && tokens[r.to].Depth > tokens[r.from].Depth
}

// surelyStands reports whether lines that are there as they were written are still code, and whole.
// It serves the usual case without splitting s into tokens, and says no when in doubt.
func (t trace) surelyStands(s *Source, start, end int) bool {
	if t.prose {
		return true
	}
	s = s.lexedBy(t.lexer)
	return s.syntax.SurelyCode(s.text[:start]) && (!t.endsByIndentation(s) || surelyEnds(s.text[start:end], s.text[end:])) &&
		(t.lexer == lex.Plain || (t.start == openEdge || s.decoratorsAbove(start) == t.decorators) && (t.goesOn || s.surelyStops(end)))
}

// surelyStops reports whether the first token after the end of a line does not carry it on.
func (s *Source) surelyStops(end int) bool {
	if s.syntax.Prose || s.syntax.Layout == lex.LineBased || s.syntax.Layout == lex.Outline {
		return true
	}
	for _, reach := range []int{128, 2 << 10} {
		after := s.text[end:min(len(s.text), end+reach)]
		tokens := s.syntax.Tokens("f(a" + after)
		if i := slices.IndexFunc(tokens, func(t lex.Token) bool { return t.Start > 2 }); i >= 0 {
			return !tokens[i].Continues && !tokens[i].Is("/") // which may open a comment that ends out of reach
		} else if len(after) < reach {
			return true
		}
	}
	return false
}

// surelyEnds reports whether the text after a block adds nothing to it.
func surelyEnds(block, after string) bool {
	for line := range strings.Lines(after) {
		if next := strings.TrimSpace(line); next != "" {
			return lex.IndentOf(line) <= lex.IndentOf(block) && !strings.ContainsAny(next[:1], "#-/")
		}
	}
	return true
}

// columns are how far some tokens, and the lines above and below them, were indented.
type columns struct {
	tokens []lex.Token
	// cut says that the first token's line starts before what was recorded.
	cut          bool
	above, below int
}

// fit allows for a new width of indentation, where two depths or a neighbouring line show it.
func (c *columns) fit(s *Source, r run) bool {
	if c == nil || s.syntax.Layout == lex.FreeForm {
		return true
	}
	var was, is, sunk []int
	list := 0
	for i, t := range c.tokens {
		switch found := s.tokens()[r.from+i]; {
		case i == 0 && c.cut:
		case found.Column == 0 && found.StartsLine: // inside brackets that opened before the quote
		case (t.Column == 0) != (found.Column == 0):
			return false
		case t.Column != 0:
			if list == 0 && t.Mark == '-' && s.syntax.Layout == lex.Outline {
				list = len(was)
			}
			was, is, sunk = append(was, int(t.Column)-1), append(is, int(found.Column)-1), append(sunk, int(found.Depth)-int(t.Depth))
		}
	}
	if list > 0 && slices.Min(sunk) == slices.Max(sunk) { // a list's margins keep no proportion, so there the nesting decides
		was, is = was[:list], is[:list]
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
	before = strings.TrimRight(before[:lex.LineStart(before, len(before))], " \t\r\n")
	above = -1
	if start := lex.LineStart(before, len(before)); start > 0 && before[start] != '#' {
		above = widthOf(before[start:])
	}
	after = after[lex.LineEnd(after, 0):]
	return above, widthOf(after[lex.LineStart(after, len(after)-len(strings.TrimLeft(after, " \t\r\n"))):])
}

// widthOf measures a line's indentation, with a tab as eight.
func widthOf(line string) int {
	margin := line[:lex.IndentOf(line)]
	return len(margin) + 7*strings.Count(margin, "\t")
}
