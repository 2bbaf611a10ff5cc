package recall

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/term"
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
	var found []row
	var ids []string
	exact := keyOf(prefix)
	for r := range m.rows().newestFirst() {
		if Key(r.id) == exact {
			found = []row{r}
			break
		}
		if l, _, ok := m.fetch(r); ok && prefix != "" && strings.EqualFold(l.ID[:min(len(l.ID), len(prefix))], prefix) {
			found, ids = append(found, r), append(ids, secret.Mask(l.ID))
		}
	}
	if len(found) > 1 {
		return Entry{}, &term.Problem{What: fmt.Sprintf("%q is ambiguous: it starts the ids %s", prefix, term.List(ids, 3)), Next: "give more of the id"}
	}
	for _, r := range found {
		if entry, ok := m.entry(r); ok {
			return entry, nil
		}
	}
	return Entry{}, &term.Problem{What: fmt.Sprintf("no learning has an id starting with %q", prefix), Next: "list them with: session-orchestrator memory list --all"}
}
