package anchor

import "github.com/sessionorchestrator/session-orchestrator/internal/anchor/lex"

// A trace is what is known of some content, whichever form it was stored in.
// A fingerprint and a Quote are both read into one, and it alone gives the verdict.
type trace struct {
	lexer lex.Version
	// hash and tokens are of the content's run.
	hash   uint64
	tokens int
	// columns, where a form knows how far its tokens were indented but not their depth, stand in for that.
	columns *columns
	// prose says that the place held only comments, which are then what counts.
	prose bool

	line       int // of the first token
	start, end edge
	around     surroundings
	// From version 2: what stood just outside the run, and is part of its meaning.
	decorators int  // above it, or unknownCount
	goesOn     bool // its expression did, on the next line

	block   bool // it is one whole statement or declaration
	copies  int  // of the run in its file, or zero when that is not known
	twinned bool // another file of its folder had a copy too, which must not be taken for a move

	// These find the run once it has changed.
	opening opening
	sketch  []byte // one byte for each token, or for the first and the last
}

const unknownCount = -1

// surroundings are what stood on each side of some content. They tell one copy from another.
type surroundings interface {
	// precede and follow look at the gap before the token at index i.
	precede(s *Source, i int) bool
	follow(s *Source, i int) bool
}

// find returns the run as Unchanged, or what it was Changed into, or nothing as Missing.
func (t trace) find(s *Source) (run, State) {
	if r, ok := t.sameRun(s); ok {
		return r, Unchanged
	}
	if r, ok := t.changedRun(s); ok {
		return r, Changed
	}
	return run{}, Missing
}

// quoted reports whether the trace is of a Quote, which knows less of its old file.
func (t trace) quoted() bool { return t.columns != nil }

// reading returns s as it was read when the trace was taken.
func (t trace) reading(s *Source) *Source {
	if s = s.lexedBy(t.lexer); t.prose {
		return s.prose()
	}
	return s
}

// copiesIn returns the runs that equal ours, and start and end as it did.
func (t trace) copiesIn(s *Source) []run {
	key := lex.Token.Key
	if t.quoted() {
		key = spelling
	}
	var copies []run
	for r, hash := range runsOf(s.tokens(), t.tokens, key) {
		if hash == t.hash && t.startsAt(s, r) && t.endsAt(s, r) && t.columns.fit(s, r) {
			copies = append(copies, r)
		}
	}
	return copies
}

// sides counts the sides on which r has the recorded neighbours.
func (t trace) sides(s *Source, r run) (n int) {
	if t.around.precede(s, r.from) {
		n++
	}
	if t.around.follow(s, r.to) {
		n++
	}
	return n
}

// sameRun finds our run. Where one of several copies is gone, the
// one that is left must prove by its place that it is ours.
func (t trace) sameRun(s *Source) (run, bool) {
	copies, near := t.copiesIn(s), t.near(s)
	best, most := run{}, -1
	for _, r := range copies {
		if sides := t.sides(s, r); sides > most || sides == most && distance(r.from, near) < distance(best.from, near) {
			best, most = r, sides
		}
	}
	switch {
	case len(copies) == 0:
		return best, false
	case len(copies) < t.copies:
		start, _ := s.offsets(best)
		between, bounded := t.betweenNeighbours(s)
		return best, most == 2 && (s.lineAt(start) == t.line || bounded && between == best)
	case t.copies == 0 && most < 2:
		return best, !t.editedBeside(s, best)
	}
	return best, true
}

// editedBeside reports whether something like our run stands between its old neighbours, so that a copy is only a twin.
func (t trace) editedBeside(s *Source, twin run) bool {
	between, bounded := t.betweenNeighbours(s)
	if !bounded || twin.from < between.to && between.from < twin.to {
		return false
	}
	_, similar := t.similarHead(s, between)
	return similar
}

// near is the index of the first token on the recorded line, or after it.
func (t trace) near(s *Source) int {
	offset, _ := offsetOfLine(s.text, t.line)
	return s.within(offset, offset).from
}
