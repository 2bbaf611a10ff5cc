package index

import (
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/cache"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

const (
	// BannerSize is how many learnings a person is shown.
	BannerSize = 5
	// mostChosen is more than fit in the model's context, however short they are.
	mostChosen = 500
	// leastChecked is how many anchored learnings an overview checks, whether or not it chooses them.
	leastChecked = 25
)

// Overview is the state of a project's learnings.
type Overview struct {
	// Best are the first of the active learnings.
	Best                     []Entry
	Active, Expired, Doubted int
	// Anchored and Stale are among the active ones.
	Anchored, Stale int
	// Moves are those of the anchors that were checked.
	Moves []Move

	Damage record.Damage
	// Secret is the first line that holds what looks like a secret, or nil.
	Secret *store.FileError
}

// Total counts the learnings in every state.
func (o Overview) Total() int { return o.Active + o.Expired + o.Doubted }

// Survey is the Overview that a session starts with.
func Survey(env *project.Env) Overview {
	m := Open(env)
	defer m.Close()
	return m.overview(min(max(BannerSize, m.config.SurfaceTopN), mostChosen))
}

// overview counts the learnings, and chooses the best. Of many anchored ones it checks only the
// first, so more may be stale than it says.
func (m *Memory) overview(limit int) Overview {
	o := m.count()
	chosen, checked := m.choose(limit), 0
	for _, candidate := range m.candidates(m.rows().newestFirst(), limit) {
		needed := !chosen.full() || candidate.anchored && checked < leastChecked
		if needed && chosen.offer(candidate.row) && candidate.anchored {
			checked++
		}
	}
	o.Best, o.Stale, o.Moves = chosen.entries(), len(chosen.stale), chosen.moves
	return o
}

// Census is an Overview that checks every anchor, and chooses nothing.
func (m *Memory) Census() Overview {
	o := m.count()
	for r := range m.rows().newestFirst() {
		if r.anchored && m.state(r) == Active {
			if entry, ok := m.entry(r); ok && entry.Stale() {
				o.Stale++
			}
		}
	}
	return o
}

func (m *Memory) count() Overview {
	found := m.troubles()
	o := Overview{Damage: found.Damage, Secret: found.secret}
	for r := range m.rows().newestFirst() {
		switch m.state(r) {
		case Doubted:
			o.Doubted++
		case Expired:
			o.Expired++
		case Active:
			o.Active++
			if r.anchored {
				o.Anchored++
			}
		}
	}
	return o
}

func (m *Memory) troubles() troubles {
	found := decodeTroubles(m.index.Get(cache.KeyOf(troublesKey)))
	found.Files = slices.Concat(m.unopened, found.Files)
	return found
}

// Damage is what could not be read of the ledgers.
func (m *Memory) Damage() record.Damage { return m.troubles().Damage }
