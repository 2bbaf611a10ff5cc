package index

import (
	"context"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/anchor/watch"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/search"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// AtStart is where a learning stands when a session starts here.
type AtStart struct {
	// Rank counts from 1, among Of active learnings. It is 0 for one that is not active.
	Rank, Of int
	// Due is how many the model gets.
	Due int
	// Score is the confidence, faded by age.
	Score    float64
	Nearness Nearness
}

// WhyAtStart ranks a learning as a start does. Beyond those that a start checks, it takes the others for fresh.
func (m *Memory) WhyAtStart(e Entry) AtStart {
	o, near := m.overview(m.config.SurfaceTopN), m.nearby()
	doc, _ := m.withKey(e.Key)
	own := m.rank(doc, e.row)
	if e.Stale() && !e.Pinned {
		own = m.faded(doc, e.row)
	}
	why := AtStart{Of: o.Active, Due: o.Due, Score: own.score, Nearness: near.of(doc)}
	why.Rank = 1 + slices.IndexFunc(o.Best, func(best Entry) bool { return best.Key == e.Key })
	if why.Rank > 0 || e.State != Active {
		return why
	}
	why.Rank = len(o.Best) + 1
	m.census(func(other int, r *row) {
		among := func(entries []Entry) bool {
			return slices.ContainsFunc(entries, func(o Entry) bool { return o.Key == r.key })
		}
		better := near.of(other) < why.Nearness || near.of(other) == why.Nearness && m.rank(other, *r).compare(own) < 0
		if stale := among(o.StaleOnes); stale != e.Stale() {
			better = e.Stale()
		}
		if better && other != doc && !among(o.Best) {
			why.Rank++
		}
	})
	why.Rank = min(why.Rank, why.Of)
	return why
}

// AtPrompt is how a learning matches a prompt.
type AtPrompt struct {
	// Given is whether the prompt brings it to a model that does not have it yet.
	Given bool
	// Rank counts from 1 among the active learnings that share a word with the prompt, and is 0 if this is none of them.
	Rank int
	// Words are those of the prompt that it has.
	Words []string
	// Strength is 1 or more for a match that chance does not explain, and 0 for less than two telling words.
	Strength float64
}

// WhyAtPrompt weighs a learning as ForPrompt does.
func (m *Memory) WhyAtPrompt(e Entry, prompt string) AtPrompt {
	q, texts := search.Parse(prompt), textsOf(e.learning)
	why := AtPrompt{Words: q.Shared(texts...)}
	for i, word := range why.Words {
		why.Words[i] = secret.Mask(word)
	}
	if why.Words == nil || e.State != Active {
		return why
	}
	found := m.find(q)
	for match := range found.Best() {
		r := m.row(match.Doc)
		if why.Rank += ifTrue(m.state(r) == Active); r.key == e.Key {
			break
		}
	}
	why.Strength = found.Strength(texts)
	why.Given = slices.ContainsFunc(m.ForPrompt(prompt, PerPrompt, func(Key) bool { return false }), func(given Entry) bool { return given.Key == e.Key })
	return why
}

// A CodeChange is what became of one anchor or name of a stale learning. Its text is masked, but not scrubbed.
type CodeChange struct {
	// What is a place, a path or an identifier, and Was the file that had an identifier.
	What, Was string
	State     anchor.State
	anchor.Diff
}

// Changes says what made a learning stale, with the old lines where git has them. It is not for a hook.
func Changes(ctx context.Context, p project.Project, e Entry) (changes []CodeChange) {
	const mostDiffs = 5
	add := func(change CodeChange, diff func() anchor.Diff) {
		if len(changes) < mostDiffs {
			change.Diff = masked(diff())
		}
		changes = append(changes, change)
	}
	for i, a := range e.learning.AnchorList() {
		if found := e.Anchors[i]; found.State.Stale() {
			add(CodeChange{What: found.Place.String(), State: found.State}, func() anchor.Diff { return anchor.NewChecker(p).Diff(ctx, a, found) })
		}
	}
	for _, found := range e.Names {
		if change := (CodeChange{What: found.Name.String(), State: found.State}); found.State.Stale() {
			if found.Name.Symbol != "" {
				change.Was = found.Path
			}
			add(change, func() anchor.Diff { return watch.LastSeen(ctx, p, found.Name) })
		}
	}
	return changes
}

// masked takes the lines together, since a key may span several. Where one does, none is shown.
func masked(d anchor.Diff) anchor.Diff {
	var each, all string
	for i, line := range d.Lines {
		d.Lines[i].Text = secret.Mask(line.Text)
		each, all = each+d.Lines[i].Text+"\n", all+line.Text+"\n"
	}
	if secret.Mask(all) != each {
		d.Lines = []anchor.DiffLine{{Mark: ' ', Text: secret.Placeholder}}
	}
	return d
}
