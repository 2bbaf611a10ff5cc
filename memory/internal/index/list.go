package index

import (
	"cmp"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor/watch"
)

// List returns the active learnings, best first. With all, those for other branches, the expired and the doubted ones follow.
func (m *Memory) List(all bool) []Entry {
	m.effort = watch.Thorough
	var entries []Entry
	for doc, r := range m.all() {
		if state := m.state(r); state == Active || all && state != Archived {
			if entry, ok := m.entry(doc, r); ok && (all || entry.State == Active) {
				entries = append(entries, entry)
			}
		}
	}
	return m.inOrder(entries)
}

// OfType returns the active learnings of the type "setup-fix", best first. It costs next to nothing when there are none.
func (m *Memory) OfType(kind string) []Entry {
	var entries []Entry
	for _, doc := range m.labelled(typeKey(kind)) {
		if entry, ok := m.entry(doc, m.row(doc)); ok && entry.State == Active && entry.Type == kind {
			entries = append(entries, entry)
		}
	}
	return m.inOrder(entries)
}

func (m *Memory) inOrder(entries []Entry) []Entry {
	type place struct {
		state, class int // the lower comes first
		ranked
	}
	places := make([]place, len(entries))
	for i := range entries {
		e := &entries[i]
		places[i] = place{slices.Index([]State{Active, Elsewhere, Expired, Doubted}, e.State), 1, m.rank(i, e.row)}
		if e.Pinned {
			places[i].class = 0
		} else if e.Stale() {
			places[i].class, places[i].ranked = 2, m.faded(i, e.row)
		}
	}
	slices.SortFunc(places, func(a, b place) int { return cmp.Or(a.state-b.state, a.class-b.class, a.compare(b.ranked)) })
	sorted := make([]Entry, len(places))
	for i, p := range places {
		sorted[i] = entries[p.doc]
	}
	return sorted
}
