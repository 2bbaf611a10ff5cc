package anchor

import "github.com/sessionorchestrator/session-orchestrator/internal/anchor/lex"

// What follows runs only once an anchor is known to be stale. It tells
// changed from missing, and finds the lines that a new anchor would take.

// changedRun finds what the anchored run was changed into.
func (t trace) changedRun(s *Source) (run, bool) {
	between, bounded := t.betweenNeighbours(s)
	area := run{0, len(s.tokens())}
	if t.partOfLine() {
		if r, ok := s.similarTo(t.sketch, between, t.near(s)); ok || t.copies > 1 {
			return r, ok
		}
		return s.similarTo(t.sketch, area, t.near(s))
	}
	if starts := s.linesOpening(t.opening); len(starts) == 1 {
		return t.runFrom(s, run{starts[0], starts[0] + t.opening.length}, area), true
	}
	if bounded {
		area = between
	}
	if head, ok := t.similarHead(s, area); ok {
		// A declaration that lost its name and its place is more likely a sibling of one that is gone.
		r := t.runFrom(s, head, area)
		return r, bounded || t.opening.length == 0 || !t.block || t.sides(s, r) > 0 || distance(r.from, t.near(s)) <= neighbours
	}
	return between, between.len() > 0
}

// partOfLine reports whether the run did not fill its lines. It is then known only by being like itself.
func (t trace) partOfLine() bool { return t.start == openEdge || t.end > separatorEdge }

// betweenNeighbours returns what now stands between the recorded neighbours, nearest to its old place.
func (t trace) betweenNeighbours(s *Source) (run, bool) {
	near, from := t.near(s), -1
	for i := range len(s.tokens()) + 1 {
		if t.around.precede(s, i) && (from < 0 || distance(i, near) < distance(from, near)) {
			from = i
		}
	}
	for to := from; from >= 0 && to <= min(len(s.tokens()), from+t.longest()); to++ {
		if t.around.follow(s, to) && (to == from || s.breaksAt(to) || t.partOfLine()) {
			return run{from, to}, true
		}
	}
	return run{}, false
}

// longest is the most tokens that the run may have grown to.
func (t trace) longest() int { return 3*t.tokens + 40 }

func (t trace) similarHead(s *Source, area run) (run, bool) {
	return s.similarTo(t.sketch[:min(len(t.sketch), headLength)], area, t.near(s))
}

func (s *Source) similarTo(sketch []byte, area run, near int) (run, bool) {
	found, ok := mostSimilar(sketch, s.tokens()[area.from:area.to], max(0, near-area.from))
	return run{area.from + found.from, area.from + found.to}, ok
}

// runFrom finds the end of a run whose head is known: where its block
// closes, or its old neighbours follow, or something like its tail stands.
func (t trace) runFrom(s *Source, head, area run) run {
	for !s.breaksAt(head.from) && head.from > area.from {
		head.from--
	}
	if t.block {
		return run{head.from, max(head.from+1, s.blockEnd(head.from))}
	}
	rest := run{head.from, min(area.to, head.from+t.longest())}
	for to := head.to; to <= rest.to; to++ {
		if s.breaksAt(to) && t.around.follow(s, to) {
			return run{head.from, to}
		}
	}
	if tail, ok := s.similarTo(t.sketch[max(0, len(t.sketch)-tailLength):], rest, head.from+t.tokens-tailLength); ok {
		return run{head.from, max(head.to, tail.to)}
	}
	return run{head.from, max(head.to, min(rest.to, head.from+t.tokens))}
}

// blockEnd returns the end of the statement that starts at index from: the first line
// break outside brackets after which nothing is indented under it. Prose has no blocks.
func (s *Source) blockEnd(from int) int {
	if s.syntax.Prose {
		return from
	}
	tokens, open := s.tokens(), 0
	for i := from; i < len(tokens); i++ {
		t := tokens[i]
		if i > from && t.StartsLine && open <= 0 && !s.wrapsAt(i) && (s.syntax.Layout == lex.FreeForm || t.Depth > 0 && t.Depth <= tokens[from].Depth) {
			return i
		}
		if t.Is("([{") {
			open++
		} else if t.Is(")]}") {
			open--
		}
	}
	return len(tokens)
}

// wrapsAt reports whether the line break before the token at index i is in the middle of an expression.
func (s *Source) wrapsAt(i int) bool {
	return s.tokens()[i].Continues || s.syntax.Version > lex.Plain && s.syntax.Layout == lex.FreeForm && s.tokens()[i-1].Is("=&|+?")
}

// An opening is the fewest tokens that start a run's first line and no other
// line of the file, such as "func Open". It is zero when there are none.
type opening struct {
	length int
	hash   uint32
}

func (s *Source) openingOf(r run) opening {
	const shortestName = 3
	for n := 1; n <= min(r.len(), headLength) && (n == 1 || !s.breaksAt(r.from+n-1)); n++ {
		found := opening{n, shortHash(s.tokens()[r.from : r.from+n])}
		// One word alone is more often a keyword than a name, except as the key of an outline.
		if last := s.tokens()[r.from+n-1]; (n > 1 || s.syntax.Layout == lex.Outline) && last.End-last.Start >= shortestName && len(s.linesOpening(found)) == 1 {
			return found
		}
	}
	return opening{}
}

// linesOpening returns the index of the first token of each line that starts so.
func (s *Source) linesOpening(o opening) []int {
	var starts []int
	for r, hash := range runsOf(s.tokens(), o.length, spelling) {
		if uint32(hash>>32) == o.hash && s.breaksAt(r.from) {
			starts = append(starts, r.from)
		}
	}
	return starts
}
