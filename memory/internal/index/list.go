package index

import (
	"cmp"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// List returns the active learnings, best first. With all, the expired and then the doubted ones follow.
func (m *Memory) List(all bool) []Entry {
	type place struct {
		state, stale int // the lower comes first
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
		if !ok {
			continue
		}
		p := place{state: slices.Index([]State{Active, Expired, Doubted}, state), ranked: m.rank(r), entry: &entry}
		if entry.Stale() {
			p.stale, p.ranked = 1, m.faded(r)
		}
		places = append(places, p)
	}
	slices.SortFunc(places, func(a, b place) int { return cmp.Or(a.state-b.state, a.stale-b.stale, a.compare(b.ranked)) })
	entries := make([]Entry, len(places))
	for i, p := range places {
		entries[i] = *p.entry
	}
	return entries
}

// Find returns the learning that has this id, or else the only one whose id starts with it.
func (m *Memory) Find(prefix string) (Entry, error) {
	found, _, err := record.Find(m.learnings(), prefix)
	if err != nil {
		return Entry{}, err
	}
	entry, ok := m.entry(m.rows().at(found))
	if !ok {
		return Entry{}, record.UnknownID(prefix)
	}
	return entry, nil
}
