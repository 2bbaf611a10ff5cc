package index

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor/watch"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// ErrUnknown means that no learning is what a ref names.
var ErrUnknown = errors.New("no such learning")

// Unknown is ErrUnknown, worded for the user.
func Unknown(ref string) error {
	return &term.Problem{
		What: fmt.Sprintf("no learning has an id starting with %q, or that subject", ref),
		Next: "list them with: " + self.Name + " memory list --all", Err: ErrUnknown,
	}
}

// InArchive is the error for a learning that a sweep took.
func InArchive(id string) error {
	return &term.Problem{What: "the learning " + id + " is in the archive", Next: "bring it back with: " + self.Name + " memory restore " + self.ShellWord(id), Err: ErrUnknown}
}

// Find returns the learning that ref names: by its id, or else its subject in any case, or else the start of its id.
func (m *Memory) Find(ref string) (Entry, error) {
	m.effort = watch.Thorough
	doc, err := m.resolve(ref, false)
	if err != nil {
		return Entry{}, err
	}
	entry, ok := m.entry(doc, m.row(doc))
	switch {
	case !ok:
		return Entry{}, Unknown(ref)
	case entry.State == Archived:
		return Entry{}, InArchive(entry.ID)
	}
	return entry, nil
}

// Latest returns, of the learnings with a subject, the one that was revised last.
func (m *Memory) Latest(subject string) (latest Entry, found bool) {
	for _, doc := range m.labelled(subjectKey(subject)) {
		if entry, ok := m.entry(doc, m.row(doc)); ok && (!found || entry.Revised.After(latest.Revised)) {
			latest, found = entry, true
		}
	}
	return latest, found
}

// resolve prefers a learning in use to a retired one of the same subject, and that to an archived one, unless an idle one is wanted.
func (m *Memory) resolve(ref string, idle bool) (doc int, err error) {
	if strings.TrimSpace(ref) == "" {
		return 0, Unknown(ref)
	}
	whole := false // a forgotten learning's id is not the start of another's
	for _, users := range []bool{true, false} {
		doc, ok := m.withKey(keyOf(ref, users))
		if whole = whole || ok; ok && !m.row(doc).is(forgotten) {
			return doc, nil
		}
	}
	found, what, next := m.labelled(subjectKey(ref)), "it is the subject of", "give one of those ids"
	tier := func(doc int) int {
		r := m.row(doc)
		return ifTrue(r.is(archived)) + ifTrue(r.is(archived) || r.confidence == 0) + 3*ifTrue(idle && m.state(r) == Active)
	}
	if len(found) == 0 && !whole {
		found, what, next = m.startingWith(ref), "it starts the ids", "give more of the id"
		tier = func(doc int) int { return ifTrue(m.row(doc).is(archived)) }
	}
	if len(found) == 0 {
		return 0, Unknown(ref)
	}
	best := tier(slices.MinFunc(found, func(a, b int) int { return tier(a) - tier(b) }))
	if found = slices.DeleteFunc(found, func(doc int) bool { return tier(doc) != best }); len(found) == 1 {
		return found[0], nil
	}
	ids, exact := make([]string, len(found)), []int{}
	for i, doc := range found {
		l, _, _ := m.fetch(m.row(doc))
		if ids[i] = l.ID; l.Subject == ref {
			exact = append(exact, doc)
		}
	}
	if len(exact) == 1 { // the others differ from it by case
		return exact[0], nil
	}
	slices.Sort(ids)
	return 0, &term.Problem{What: fmt.Sprintf("%q is ambiguous: %s %s", ref, what, term.List(ids, 3)), Next: next}
}

func (m *Memory) startingWith(prefix string) (found []int) {
	for doc, r := range m.all() {
		if l, _, ok := m.fetch(r); ok && !r.is(forgotten) && len(l.ID) >= len(prefix) && strings.EqualFold(l.ID[:len(prefix)], prefix) {
			found = append(found, doc)
		}
	}
	return found
}

func ifTrue(fact bool) int {
	if fact {
		return 1
	}
	return 0
}

// Revisions returns every revision that is known of the learning that ref names, newest first.
// The State of each is the one that its own confidence and expiry would give it now.
func (m *Memory) Revisions(ref string) ([]Entry, error) {
	doc, err := m.resolve(ref, false)
	if err != nil {
		return nil, err
	}
	k, r := m.known(doc), m.row(doc)
	if k == nil {
		return nil, Unknown(ref)
	}
	type identity struct {
		revised        int64
		words, anchors uint32
		confidence     float64
	}
	// Of one revision, a hand's edit comes before what it changed, and the line itself before an archive's copy.
	slices.SortStableFunc(k.Copies, func(a, b record.Copy) int {
		return cmp.Or(cmp.Compare(b.Revised, a.Revised), ifTrue(a.Marker())-ifTrue(b.Marker()))
	})
	var entries []Entry
	met := map[identity]bool{}
	for _, c := range k.Copies {
		if same := (identity{c.Revised, c.Words, c.Anchors, c.Confidence}); !met[same] {
			l, _ := record.ParseLearning(k.Line(c))
			own := rowOf(r.key, &record.Folded{Standing: c, Texts: []record.Copy{c}, Archived: k.Archived, Private: k.Private}, nil)
			met[same], entries = true, append(entries, m.entryOf(own, l, k.Line(c)))
		}
	}
	return entries, nil
}
