package anchor

import (
	"path"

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

// findRenamed looks for the content of a file that is gone: first in its folder, which is
// cheap and the usual case, and then in the whole project.
func (c *Checker) findRenamed(old string, f fingerprint) Result {
	near := c.searchBeside(old, f)
	if near.State == Moved {
		return near
	}
	far := c.searchAmong(c.tree.likeliest(c.tree.around(path.Dir(old)), old, f.fileSize, maxOpenedAfar), old, f)
	if far.State == Moved || near.State == Missing {
		return far
	}
	return near
}

// leftItsFile reports whether a run that is no longer in s may stand in another file. Where its
// opening remains it was edited, and a copy elsewhere is not ours.
func (f fingerprint) leftItsFile(s *Source, state State) bool {
	if f.line == 0 || f.twinned || !state.Stale() {
		return false
	}
	return state == Missing || f.opening.length > 0 && len(f.reading(s).linesOpening(f.opening)) == 0
}

func (c *Checker) searchBeside(old string, f fingerprint) Result {
	return c.searchAmong(c.tree.likeliest(c.tree.list(path.Dir(old)).files, old, f.fileSize, maxOpened), old, f)
}

// searchAmong takes files in the order of likelihood.
func (c *Checker) searchAmong(files []string, old string, f fingerprint) Result {
	best, budget := Result{State: Missing}, maxSearched+f.fileSize
	for rank, file := range files {
		size, likely := c.tree.size(file), rank < maxSplit
		if size > budget || c.searched > maxAllSearched || f.line == 0 && !f.couldFill(size, likely) {
			continue
		}
		if _, held := c.sources[file]; !held {
			c.searched += size
		}
		budget -= size
		s, err := c.source(file)
		if err != nil || !likely && !f.asWritten(s) {
			continue
		}
		if first, last, ok := f.movedInto(s, path.Base(file) == path.Base(old)); ok {
			return Result{State: Moved, Place: Place{Path: file, Start: first, End: last}}
		}
		if first, last, ok := f.changedInto(s); ok && best.State == Missing {
			best = Result{State: Changed, Place: Place{Path: file, Start: first, End: last}}
		}
	}
	return best
}

// couldFill reports whether a file of some size is worth reading, for an anchor to a whole file.
func (f fingerprint) couldFill(size int, likely bool) bool {
	return size == f.fileSize || likely && size >= f.tokens && size <= 2*f.fileSize+256
}

// asWritten reports whether s holds the very bytes, which is far quicker to tell than the tokens.
func (f fingerprint) asWritten(s *Source) bool {
	if f.line == 0 {
		return f.sameFile(s)
	}
	_, found := f.writtenAt(s.text)
	return found
}

func (f fingerprint) movedInto(s *Source, sameName bool) (first, last int, ok bool) {
	if f.line == 0 {
		return 0, 0, (f.tokens > 0 || sameName) && (f.sameFile(s) || f.sameTokens(s))
	}
	s = f.reading(s)
	r, ok := f.sameRun(s)
	if !ok || !f.convinces(s, r, sameName) {
		return 0, 0, false
	}
	first, last = s.linesOf(r)
	return first, last, true
}

// convinces asks more of a short run than its tokens, since many files have a "return nil".
func (f fingerprint) convinces(s *Source, r run, sameName bool) bool {
	start, _ := s.offsets(r)
	declaration := f.block && f.opening.length > 0 && f.tokens > 2 && !f.twinned && start == lex.LineStart(s.text, start)
	sides := f.sides(s, r)
	return f.tokens >= minDistinctive || declaration || sides == 2 || sameName && sides == 1
}

// changedInto asks for the same opening, a similar head and one of the old neighbours.
func (f fingerprint) changedInto(s *Source) (first, last int, ok bool) {
	if s = f.reading(s); f.line == 0 || len(s.linesOpening(f.opening)) != 1 {
		return 0, 0, false
	}
	r, _ := f.changedRun(s)
	if _, similar := f.similarHead(s, r); !similar || f.sides(s, r) == 0 {
		return 0, 0, false
	}
	first, last = s.linesOf(r)
	return first, last, true
}
