package index

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

const (
	day = 24 * 60 * 60 * 1000
	// maxStale bounds the search for fresh learnings, each step of which reads a source file.
	maxStale = 100
)

// State is whether a learning is in use, or why not.
type State string

// The states.
const (
	Active  State = "active"
	Expired State = "expired"
	// Doubted is for a confidence of record.Floor or less.
	Doubted State = "doubted"
)

func (m *Memory) state(r row) State {
	switch {
	case r.confidence <= record.Floor:
		return Doubted
	case !r.anchored && r.expires != never && r.expires <= m.now:
		return Expired
	}
	return Active
}

type ranked struct {
	row
	score float64
}

// rank takes an anchored learning's code to stand, so that it does not fade.
func (m *Memory) rank(r row) ranked {
	if r.anchored {
		return ranked{r, r.confidence}
	}
	return m.faded(r)
}

func (m *Memory) faded(r row) ranked {
	if !m.config.Decay || r.reinforced == never {
		return ranked{r, r.confidence}
	}
	age := float64(max(0, m.now-r.reinforced)) / day
	return ranked{r, r.confidence * max(math.Exp2(-age/m.config.HalfLifeDays), m.config.FloorFactor)}
}

// compare puts the better one first: by score, then the newer, then the earlier line.
func (a ranked) compare(b ranked) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return cmp.Or(cmp.Compare(b.created, a.created), cmp.Compare(a.position(), b.position()))
}

// shortlist keeps the best few of any number, without sorting them all.
type shortlist struct {
	most int
	kept []ranked
	cut  bool // kept starts with the best so far, in order
}

func (s *shortlist) offer(r ranked) {
	if s.cut && r.compare(s.kept[s.most-1]) > 0 {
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

// candidates returns, best first, enough of the active rows for limit to be chosen from.
func (m *Memory) candidates(all iter.Seq[row], limit int) []ranked {
	plain, anchored := shortlist{most: max(1, limit)}, shortlist{most: limit + maxStale}
	for r := range all {
		switch {
		case m.state(r) != Active:
		case r.anchored:
			anchored.offer(m.rank(r))
		default:
			plain.offer(m.rank(r))
		}
	}
	both := slices.Concat(plain.best(), anchored.best())
	slices.SortFunc(both, ranked.compare)
	return both
}

// A choice takes rows best first, and puts those that turn out stale below the rest.
type choice struct {
	memory       *Memory
	limit        int
	fresh, stale []Entry
	moves        []Move
}

func (m *Memory) choose(limit int) *choice { return &choice{memory: m, limit: limit} }

func (c *choice) full() bool { return len(c.fresh) >= c.limit }

// offer takes a row, unless it is anchored and too many such were stale. It reports whether it did.
func (c *choice) offer(r row) bool {
	if r.anchored && len(c.stale) >= max(maxStale, c.limit) {
		return false
	}
	entry, ok := c.memory.entry(r)
	c.moves = append(c.moves, entry.moves...)
	switch {
	case !ok:
	case entry.Stale():
		c.stale = append(c.stale, entry)
	default:
		c.fresh = append(c.fresh, entry)
	}
	return true
}

func (c *choice) entries() []Entry {
	slices.SortFunc(c.stale, func(a, b Entry) int { return c.memory.faded(a.row).compare(c.memory.faded(b.row)) })
	all := slices.Concat(c.fresh, c.stale)
	return all[:min(c.limit, len(all))]
}
