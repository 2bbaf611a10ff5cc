package index

import (
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor/watch"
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
	// reserved is how many set-up fixes, and how many of the user's learnings, a start gives whatever their rank.
	reserved = 5
)

// Overview is the state of a project's learnings.
type Overview struct {
	// Best are the pinned learnings, the newest set-up fixes, and the first of the other active ones. The model is due the first Due.
	Best                                []Entry
	Due                                 int
	Active, Expired, Doubted, Elsewhere int
	// Anchored and Stale are among the active ones.
	Anchored, Stale int
	// StaleOnes are those that Stale counts, in a start's overview.
	StaleOnes []Entry
	// Moves are those of the anchors that were checked.
	Moves []Move
	// Returned counts the forgotten learnings whose text a merge or a checkout has brought back.
	Returned int

	Damage record.Damage
	// Secret is the first line that holds what looks like a secret, or nil.
	Secret *store.FileError
}

// Total counts the learnings in every state.
func (o Overview) Total() int { return o.Active + o.Expired + o.Doubted + o.Elsewhere }

// Survey is the Overview that a session starts with.
func Survey(env *project.Env) Overview {
	m := Open(env)
	defer m.Close()
	return m.overview(m.config.SurfaceTopN)
}

// overview counts the learnings, and chooses the best. Of many anchored ones it checks only the
// first, so more may be stale than it says.
func (m *Memory) overview(topN int) Overview {
	limit := min(max(BannerSize, topN), mostChosen)
	near, others := m.nearby(), [...]*candidates{InFolder: candidatesFor(limit), OnBranch: candidatesFor(limit), Anywhere: candidatesFor(limit)}
	pins, fixes, users := shortlist{most: mostChosen}, shortlist{most: reserved}, shortlist{most: min(reserved, topN)}
	o := m.census(func(doc int, r *row) {
		if r.is(pinned) {
			pins.offer(m.rank(doc, *r))
			return
		}
		if m.consider(others[near.of(doc)], doc, r); r.is(setupFix) {
			fixes.offer(ranked{row: *r, doc: doc}) // with one score, the newer comes first
		} else if r.is(user) {
			users.offer(m.rank(doc, *r))
		}
	})
	take := func(c *choice) []Entry {
		o.Stale, o.StaleOnes, o.Moves = o.Stale+len(c.stale), append(o.StaleOnes, c.stale...), append(o.Moves, c.moves...)
		o.leaveOut(c.elsewhere)
		return c.entries()
	}
	takeAll := func(list []ranked) []Entry {
		all := m.choose(len(list))
		for _, r := range list {
			all.offer(r.doc, r.row)
		}
		return take(all)
	}
	pinnedOnes, newestFixes := takeAll(pins.best()), fixes.best()
	chosen, checked := m.choose(limit), 0
	for _, r := range slices.Concat(others[InFolder].best(), others[OnBranch].best(), others[Anywhere].best()) {
		needed := !chosen.full() || r.is(anchored) && checked < leastChecked
		if needed && !slices.ContainsFunc(newestFixes, func(fix ranked) bool { return fix.doc == r.doc }) && chosen.offer(r.doc, r.row) && r.is(anchored) {
			checked++
		}
	}
	best := slices.Concat(takeAll(newestFixes), take(chosen))
	best = best[:min(limit, len(best))]
	due := min(topN, len(best))
	// The user's are due in every project, however many better ones it has. They follow the banner's, since the last give way.
	missing := takeAll(slices.DeleteFunc(users.best(), func(r ranked) bool {
		return slices.ContainsFunc(best[:due], func(e Entry) bool { return e.Key == r.key })
	}))
	best = slices.DeleteFunc(best, func(e Entry) bool { return slices.ContainsFunc(missing, func(u Entry) bool { return u.Key == e.Key }) })
	o.Best, o.Due = slices.Concat(pinnedOnes, slices.Insert(best, min(due, BannerSize), missing...)), len(pinnedOnes)+due+len(missing)
	return o
}

func (o *Overview) leaveOut(elsewhere []row) {
	for _, r := range elsewhere {
		o.Active, o.Anchored, o.Elsewhere = o.Active-1, o.Anchored-ifTrue(r.is(anchored)), o.Elsewhere+1
	}
}

// Census is an Overview that checks every anchor, and chooses nothing.
func (m *Memory) Census() Overview {
	m.effort = watch.Thorough
	var stale int
	var elsewhere []row
	o := m.census(func(doc int, r *row) {
		if !r.is(checkable) {
			return
		}
		if entry, _ := m.entry(doc, *r); entry.Stale() {
			stale++
		} else if entry.State == Elsewhere {
			elsewhere = append(elsewhere, *r)
		}
	})
	o.Stale = stale
	o.leaveOut(elsewhere)
	return o
}

// census counts the rows by their state, and visits the active ones.
func (m *Memory) census(visit func(doc int, r *row)) Overview {
	o := Overview{Damage: m.Damage(), Secret: m.firstSecret(), Returned: m.count(TextInCheckout)}
	var r row
	for doc, next := range m.all() {
		switch r = next; m.state(r) {
		case Doubted:
			o.Doubted++
		case Expired:
			o.Expired++
		case Active:
			if o.Active++; r.is(anchored) {
				o.Anchored++
			}
			visit(doc, &r)
		}
	}
	return o
}
