package index

import (
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/anchor/watch"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// mostSought bounds the learnings whose names a session's search looks for besides the one that it needs.
const mostSought = 1000

func watcherFor(env *project.Env, others func(func(watch.Name) bool)) *watch.Checker {
	found, _ := env.Project()
	return watch.NewChecker(found, project.Under(env.Dirs.Cache, record.CacheKind, found.Key()+".watches"), others)
}

// allNames gives what the active learnings watch.
func (m *Memory) allNames(yield func(watch.Name) bool) {
	learnings := 0
	for _, r := range m.all() {
		if !r.is(watched) || m.state(r) != Active {
			continue
		}
		if learnings++; learnings > mostSought && m.effort == watch.Quick {
			return
		}
		l, _, _ := m.fetch(r)
		for _, n := range l.Watches() {
			if !yield(n) {
				return
			}
		}
	}
}

// Settle does the searches that a session's events have put off. It costs next to nothing when there are none.
func Settle(env *project.Env) {
	watcher := watcherFor(env, func(yield func(watch.Name) bool) {
		m := Open(env)
		defer m.Close()
		m.effort = watch.Settling
		m.allNames(yield)
	})
	watcher.Settle()
	watcher.Close()
}

// CheckNames says what became of names, however long that takes.
func (x Editor) CheckNames(names []watch.Name) []watch.Result {
	return x.watcher.Check(names, watch.Thorough)
}

// textByNames is textHere for a learning without anchors. Names are weaker evidence, so an older
// text counts only if it names something that the latest does not, as before a rename.
func (m *Memory) textByNames(k *Known) record.Copy {
	var latest []watch.Name
	for i, text := range k.Texts {
		l, _ := record.ParseLearning(k.Line(text))
		names := l.Watches()
		if i == 0 {
			latest = names
		}
		own := i == 0 || slices.ContainsFunc(names, func(n watch.Name) bool {
			return !slices.ContainsFunc(latest, func(other watch.Name) bool { return other.String() == n.String() })
		})
		if own && !slices.ContainsFunc(m.watcher.Check(names, m.effort), func(found watch.Result) bool { return !found.State.Fresh() }) {
			return text
		}
	}
	return k.Texts[0]
}

// addNames makes an entry missing if something that it names is gone. While all stand, it says nothing of them.
func (m *Memory) addNames(e *Entry) {
	for _, found := range m.watcher.Check(e.learning.Watches(), m.effort) {
		if found.State == anchor.Missing && e.State == Active && m.onlyElsewhere(code{found.Name.Path, "\x00" + found.Name.Symbol, found.Name.In}) {
			e.State, e.Freshness = Elsewhere, anchor.Unknown
		}
		if !found.State.Fresh() && !e.Stale() && e.State != Elsewhere {
			e.Freshness = anchor.Worse(e.Freshness, found.State)
		}
		found.Name.Symbol, found.Name.Path, found.Path = secret.Mask(found.Name.Symbol), secret.Mask(found.Name.Path), secret.Mask(found.Path)
		if found.State == anchor.Moved && found.Name.Symbol == "" {
			e.moves = append(e.moves, Move{From: cleanPath(found.Name.Path), To: cleanPath(found.Path)})
		}
		e.Names = append(e.Names, found)
	}
}

// Gone returns the paths and identifiers that the learning names, and that the project no longer has.
func (e Entry) Gone() (names []string) {
	for _, found := range e.Names {
		if found.State == anchor.Missing {
			names = append(names, found.Name.String())
		}
	}
	return names
}

// nameNews tells the model of each name that is not where the learning says.
func (e Entry) nameNews() (news []string) {
	for _, found := range slices.SortedStableFunc(slices.Values(e.Names), func(a, b watch.Result) int { return ifTrue(b.State.Stale()) - ifTrue(a.State.Stale()) }) {
		switch name := found.Name.String(); {
		case found.State == anchor.Missing:
			news = append(news, name+" is gone")
		case found.State == anchor.Unknown:
			news = append(news, name+" has moved or is gone")
		case found.State == anchor.Moved && found.Name.Symbol == "":
			news = append(news, name+" is now "+found.Path)
		}
	}
	return news
}
