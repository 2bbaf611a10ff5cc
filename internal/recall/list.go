package recall

import (
	"cmp"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/ledger"
)

// List returns the active learnings, best first. With all, the expired and then the doubted ones follow.
func (m *Memory) List(all bool) []Entry {
	type place struct {
		group int
		ranked
		entry *Entry
	}
	var places []place
	for r := range m.rows().newestFirst() {
		state := m.state(r)
		if state != Active && !all {
			continue
		}
		entry, ok := m.entry(r)
		switch group := 2 * slices.Index([]State{Active, Expired, Doubted}, state); {
		case !ok:
		case entry.Stale():
			places = append(places, place{group + 1, m.faded(r), &entry})
		default:
			places = append(places, place{group, m.rank(r), &entry})
		}
	}
	slices.SortFunc(places, func(a, b place) int { return cmp.Or(cmp.Compare(a.group, b.group), a.compare(b.ranked)) })
	entries := make([]Entry, len(places))
	for i, p := range places {
		entries[i] = *p.entry
	}
	return entries
}

// WithID returns the learning that has this id, or else the only one whose id starts with it.
func (m *Memory) WithID(prefix string) (Entry, error) {
	found, _, err := ledger.Find(m.learnings(), prefix)
	if err != nil {
		return Entry{}, err
	}
	entry, ok := m.entry(m.rows().at(found))
	if !ok {
		return Entry{}, ledger.UnknownID(prefix)
	}
	return entry, nil
}
