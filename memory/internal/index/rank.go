package index

import (
	"cmp"
	"math"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

const (
	day = 24 * 60 * 60 * 1000
	// maxStale bounds the search for fresh learnings, each step of which reads a source file.
	maxStale = 100
	// lasting are the learnings that neither expire nor fade.
	lasting = anchored | pinned
	// checkable are those that may turn out stale.
	checkable = anchored | watched
)

// State is whether a learning is in use, or why not.
type State string

// The states.
const (
	Active  State = "active"
	Expired State = "expired"
	// Doubted is for a confidence of record.Floor or less.
	Doubted State = "doubted"
	// Elsewhere is for a learning about code that only another branch has. Its row is an active one.
	Elsewhere State = "elsewhere"
	Archived  State = "archived"
)

func (m *Memory) state(r row) State {
	switch {
	case r.is(gone):
		return Archived
	case r.confidence <= record.Floor:
		return Doubted
	case !r.is(lasting|watched) && r.expires != record.Never && r.expires <= m.now:
		return Expired
	}
	return Active
}

type ranked struct {
	row
	doc   int
	score float64
}

// rank takes an anchored learning's code to stand, so that it does not fade.
func (m *Memory) rank(doc int, r row) ranked {
	if r.is(lasting) {
		return ranked{r, doc, r.confidence}
	}
	return m.faded(doc, r)
}

func (m *Memory) faded(doc int, r row) ranked {
	if !m.config.Decay || r.reinforced == record.Never {
		return ranked{r, doc, r.confidence}
	}
	age := float64(max(0, m.now-r.reinforced)) / day
	return ranked{r, doc, r.confidence * max(math.Exp2(-age/m.config.HalfLifeDays), m.config.FloorFactor)}
}

// compare puts the better one first: by score, then the newer, then the earlier line.
func (a ranked) compare(b ranked) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return cmp.Or(cmp.Compare(b.created, a.created), cmp.Compare(a.Position(), b.Position()))
}

// shortlist keeps the best few of any number, without sorting them all.
type shortlist struct {
	most int
	kept []ranked
	cut  bool // kept starts with the best so far, in order
}

// hopeless spares most rows their ranking, since no score is above the confidence.
func (s *shortlist) hopeless(r *row) bool { return s.cut && r.confidence < s.kept[s.most-1].score }

func (s *shortlist) offer(r ranked) {
	if s.most == 0 || s.cut && r.compare(s.kept[s.most-1]) > 0 {
		return
	}
	if s.kept = append(s.kept, r); len(s.kept) >= 2*s.most {
		s.kept, s.cut = s.best(), true
	}
}

func (s *shortlist) best() []ranked {
	slices.SortFunc(s.kept, ranked.compare)
	return s.kept[:min(s.most, len(s.kept))]
}

// candidates keeps enough of the active rows for some number to be chosen from.
type candidates struct{ plain, anchored shortlist }

func candidatesFor(limit int) *candidates {
	return &candidates{shortlist{most: limit}, shortlist{most: limit + maxStale}}
}

func (m *Memory) consider(c *candidates, doc int, r *row) {
	list := &c.plain
	if r.is(checkable) {
		list = &c.anchored
	}
	if !list.hopeless(r) {
		list.offer(m.rank(doc, *r))
	}
}

func (c *candidates) best() []ranked {
	return slices.SortedFunc(slices.Values(slices.Concat(c.plain.best(), c.anchored.best())), ranked.compare)
}

// A choice takes rows best first, puts those that turn out stale below the rest, and leaves out those for another branch.
type choice struct {
	memory       *Memory
	limit        int
	fresh, stale []Entry
	elsewhere    []row
	moves        []Move
}

func (m *Memory) choose(limit int) *choice { return &choice{memory: m, limit: limit} }

func (c *choice) full() bool { return len(c.fresh) >= c.limit }

// offer takes a row, unless it may be stale and too many such were stale. It reports whether it did.
func (c *choice) offer(doc int, r row) bool {
	if r.is(checkable) && len(c.stale)+len(c.elsewhere) >= max(maxStale, c.limit) {
		return false
	}
	entry, ok := c.memory.entry(doc, r)
	c.moves = append(c.moves, entry.moves...)
	switch {
	case !ok:
	case entry.State == Elsewhere:
		c.elsewhere = append(c.elsewhere, r)
	case entry.Stale():
		c.stale = append(c.stale, entry)
	default:
		c.fresh = append(c.fresh, entry)
	}
	return true
}

func (c *choice) entries() []Entry {
	slices.SortFunc(c.stale, func(a, b Entry) int { return c.memory.faded(0, a.row).compare(c.memory.faded(0, b.row)) })
	all := slices.Concat(c.fresh, c.stale)
	return all[:min(c.limit, len(all))]
}
