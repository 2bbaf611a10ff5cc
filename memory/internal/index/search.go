package index

import (
	"github.com/sessionorchestrator/session-orchestrator/internal/base/search"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// textsOf is what a learning is found by.
func textsOf(l record.Learning) []search.Text {
	texts := []search.Text{{Field: search.Title, Words: l.Subject}, {Field: search.Body, Words: l.Insight}, {Field: search.Aside, Words: l.Evidence}}
	if l.Insight == "" {
		texts[2].Field = search.Body // it is all that the learning says
	}
	for _, file := range filesOf(l) {
		texts = append(texts, search.Text{Field: search.Body, Words: file})
	}
	return texts
}

// PerPrompt is the most learnings that one prompt brings.
const PerPrompt = 3

// find scores the learnings for a query. Of two that match alike, the better ranked comes first.
func (m *Memory) find(q search.Query) search.Results {
	if q.Empty() || m.total == 0 {
		return search.Results{}
	}
	tie := func(a, b int) int { return m.rank(a, m.row(a)).compare(m.rank(b, m.row(b))) }
	found, err := search.Index{Segments: m.wordSegments(false), Dead: m.dead, Tie: tie}.Search(q)
	if err != nil {
		found, _ = search.Index{Segments: m.wordSegments(true), Dead: m.dead, Tie: tie}.Search(q) // they are in memory now
	}
	return found
}

// Search returns the learnings that best match the query, by BM25: the active ones, or with all every one.
func (m *Memory) Search(query string, limit int, all bool) []Entry {
	var entries []Entry
	q := search.Parse(query)
	for match := range m.find(q).Best() {
		if len(entries) >= limit {
			break
		}
		r := m.row(match.Doc)
		if !all && m.state(r) != Active {
			continue
		}
		// The words may be those of a revision for other code.
		if entry, ok := m.entry(match.Doc, r); ok && (all || entry.State == Active) && (!r.is(composite) || len(q.Shared(textsOf(entry.learning)...)) > 0) {
			entries = append(entries, entry)
		}
	}
	return entries
}

// ForPrompt returns the active learnings that match a prompt strongly, fresh ones first.
// Those whose Key is known are passed over.
func (m *Memory) ForPrompt(prompt string, limit int, known func(Key) bool) []Entry {
	chosen := m.choose(limit)
	for match := range m.find(search.Parse(prompt)).Strong(m.activeTexts) {
		if r := m.row(match.Doc); !chosen.full() && !known(r.key) {
			chosen.offer(match.Doc, r)
		}
	}
	return chosen.entries()
}

func (m *Memory) activeTexts(doc int) []search.Text {
	if r := m.row(doc); m.state(r) == Active {
		if l, _, ok := m.here(doc, r); ok {
			return textsOf(l)
		}
	}
	return nil
}
