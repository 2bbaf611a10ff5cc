package index

import (
	"cmp"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/search"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/cue"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// mostCompared bounds the learnings that one tool call makes us read.
const mostCompared = 40

// ForFailure returns the active learnings that quote the error in a tool's output. Those whose Key is known are passed over,
// and so is a set-up fix, which comes its own way.
func (m *Memory) ForFailure(output string, limit int, known func(Key) bool) []Entry {
	failure := cue.FailureIn(output)
	return m.cued(m.find(search.Parse(failure.String())).Best(), limit, known, func(l *record.Learning) bool {
		return l.Type != record.SetupFix && slices.ContainsFunc([]string{l.Subject, l.Insight, l.Evidence}, failure.QuotedIn)
	})
}

// ForCommand returns the best of the active learnings about what some words run. Those whose Key is known are
// left out, and none takes their place, or the rest would trickle in at every run.
func (m *Memory) ForCommand(words []string, limit int, known func(Key) bool) (entries []Entry) {
	for _, command := range slices.Backward(cue.Commands(words)) { // the innermost says most
		for _, query := range command.Queries() {
			about := m.cued(m.find(search.Parse(query)).Whole(), limit-len(entries), func(key Key) bool {
				return slices.ContainsFunc(entries, func(e Entry) bool { return e.Key == key })
			}, func(l *record.Learning) bool {
				return l.Type != record.SetupFix && command.In(l.Subject, cmp.Or(l.Insight, l.Evidence))
			})
			entries = append(entries, about...)
		}
	}
	return slices.DeleteFunc(entries, func(e Entry) bool { return known(e.Key) })
}

func (m *Memory) cued(matches func(func(search.Match) bool), limit int, skip func(Key) bool, fits func(*record.Learning) bool) []Entry {
	chosen, compared := m.choose(limit), 0
	for match := range matches {
		if chosen.full() || compared == mostCompared {
			break
		}
		if r := m.row(match.Doc); m.state(r) == Active && !skip(r.key) {
			compared++
			if l, _, ok := m.here(match.Doc, r); ok && fits(&l) {
				chosen.offer(match.Doc, r)
			}
		}
	}
	return chosen.entries()
}
