package anchor

import (
	"path"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor/lex"
)

// Bounds of the search in other files. docs/reference/anchors.md states them.
const (
	maxOpened      = 48       // files read for one anchor, in its folder
	maxOpenedAfar  = 12       // and outside it
	maxSplit       = 4        // of each, those split into tokens even if its lines are not there as written
	maxSearched    = 1 << 20  // bytes read, for one anchor
	maxAllSearched = 32 << 20 // bytes read, for one Checker
	minDistinctive = 12       // tokens from which a run is not in another file by chance
)

// sought is what a search in other files needs of a stored form.
type sought interface {
	// bounds gives the size of its old file, and how many files may be read in its folder and outside it.
	bounds() (size, beside, afar int)
	// couldFill and mayBeIn rule a file out before it is read, and before it is split into tokens.
	couldFill(size int, likely bool) bool
	mayBeIn(s *Source, likely bool) bool
	// hadTwin says that a file beside its own had a copy.
	hadTwin() bool
	// foundIn gives Moved, Changed or Missing, and the lines.
	foundIn(s *Source, sameName bool) (Place, State)
}

// findRenamed looks for the content of a file that is gone: first in its folder, which is
// cheap and the usual case, and then in the whole project.
func (c *Checker) findRenamed(old string, what sought) Result {
	near := c.searchBeside(old, what)
	if near.State != Missing && what.hadTwin() && c.searchBeside(old, what, near.Place.Path).State == Missing {
		near = Result{State: Missing} // one copy was there all along
	}
	if near.State == Moved {
		return near
	}
	size, _, most := what.bounds()
	far := c.searchAmong(c.tree.likeliest(c.tree.around(path.Dir(old)), old, size, most), old, what)
	if far.State == Moved || near.State == Missing {
		return far
	}
	return near
}

// leftItsFile reports whether a run that is no longer in s may stand in another file. Where its
// opening remains it was edited, and a copy elsewhere is not ours.
func (t trace) leftItsFile(s *Source, state State) bool {
	if t.line == 0 || t.twinned || !state.Stale() {
		return false
	}
	return state == Missing || t.opening.length > 0 && len(t.reading(s).linesOpening(t.opening)) == 0
}

func (c *Checker) searchBeside(old string, what sought, except ...string) Result {
	size, most, _ := what.bounds()
	files := c.tree.likeliest(c.tree.list(path.Dir(old)).files, old, size, most)
	return c.searchAmong(slices.DeleteFunc(files, func(file string) bool { return slices.Contains(except, file) }), old, what)
}

// searchAmong takes files in the order of likelihood.
func (c *Checker) searchAmong(files []string, old string, what sought) Result {
	oldSize, _, _ := what.bounds()
	best, budget := Result{State: Missing}, maxSearched+oldSize
	for rank, file := range files {
		size, likely := c.tree.size(file), rank < maxSplit
		if size > budget || c.searched > maxAllSearched || !what.couldFill(size, likely) {
			continue
		}
		if _, held := c.sources[file]; !held {
			c.searched += size
		}
		budget -= size
		s, err := c.source(file)
		if err != nil || !what.mayBeIn(s, likely) {
			continue
		}
		place, state := what.foundIn(s, path.Base(file) == path.Base(old))
		if place.Path = file; state == Moved {
			return Result{State: Moved, Place: place}
		}
		if state == Changed && best.State == Missing {
			best = Result{State: Changed, Place: place}
		}
	}
	return best
}

func (f fingerprint) bounds() (size, beside, afar int) { return f.fileSize, maxOpened, maxOpenedAfar }

func (f fingerprint) hadTwin() bool { return f.twinned && f.lexer > lex.Plain }

func (f fingerprint) couldFill(size int, likely bool) bool {
	return f.line > 0 || size == f.fileSize || likely && size >= f.tokens && size <= 2*f.fileSize+256
}

// mayBeIn asks of an unlikely file that it hold the very bytes.
func (f fingerprint) mayBeIn(s *Source, likely bool) bool {
	if likely || f.line == 0 {
		return likely || f.sameFile(s)
	}
	_, found := f.writtenAt(s.text)
	return found
}

func (f fingerprint) foundIn(s *Source, sameName bool) (Place, State) {
	switch {
	case f.line > 0:
		return f.trace.foundIn(s, sameName)
	case (f.tokens > 0 || sameName) && (f.sameFile(s) || f.sameTokens(s)):
		return Place{}, Moved
	}
	return Place{}, Missing
}

func (t trace) movedInto(s *Source, sameName bool) (found Place, state State) {
	s = t.reading(s)
	r, ok := t.sameRun(s)
	if !ok || !t.convinces(s, r, sameName) {
		return found, Missing
	}
	found.Start, found.End = s.linesOf(r)
	return found, Moved
}

// foundIn asks of a changed run that it have the same opening and one of the old neighbours, or as a quote both, and a similar head.
func (t trace) foundIn(s *Source, sameName bool) (found Place, state State) {
	if found, state = t.movedInto(s, sameName); state == Moved {
		return found, Moved
	}
	s, sides := t.reading(s), 1
	if len(s.linesOpening(t.opening)) != 1 {
		if sides = 2; !t.quoted() {
			return found, Missing
		}
	}
	r, _ := t.changedRun(s)
	if _, similar := t.similarHead(s, r); !similar || t.sides(s, r) < sides {
		return found, Missing
	}
	found.Start, found.End = s.linesOf(r)
	return found, Changed
}

// convinces asks more of a short run than its tokens, since many files have a "return nil".
func (t trace) convinces(s *Source, r run, sameName bool) bool {
	start, _ := s.offsets(r)
	declaration := t.block && (t.opening.length > 0 || t.quoted() && t.copies <= 1) && t.tokens > 2 && !t.twinned && start == lex.LineStart(s.text, start)
	sides := t.sides(s, r)
	if t.twinned && t.lexer > lex.Plain && !sameName {
		return sides == 2
	}
	return t.tokens >= minDistinctive || declaration || sides == 2 || sameName && sides == 1
}
