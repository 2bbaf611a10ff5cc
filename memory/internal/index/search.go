package index

import (
	"bytes"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/cache"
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

const segmentKey = "segment"

func (m *Memory) buildWords() (cache.Values, bool) {
	builder, read := search.NewBuilder(), 0
	for row, l := range m.learnings() {
		for builder.Len() < row {
			builder.Add()
		}
		builder.Add(textsOf(l)...)
		read++
	}
	var segment bytes.Buffer
	_, _ = builder.WriteTo(&segment) // a buffer takes every write
	return cache.Values{cache.KeyOf(segmentKey): segment.Bytes()}, read == m.rows().count()
}

func (m *Memory) row(doc int) row { return m.rows().at(doc) }

// find scores the learnings for a query. Of two that match alike, the better ranked comes first.
func (m *Memory) find(q search.Query) search.Results {
	if q.Empty() || len(m.sources) == 0 {
		return search.Results{}
	}
	content := m.words.Get(cache.KeyOf(segmentKey))
	segment, err := search.Open(bytes.NewReader(content), int64(len(content)))
	if err != nil || segment.Len() > m.rows().count() {
		return search.Results{}
	}
	tie := func(a, b int) int { return m.rank(m.row(a)).compare(m.rank(m.row(b))) }
	found, _ := search.Index{Segments: []*search.Segment{segment}, Tie: tie}.Search(q) // the cache has checked it
	return found
}

// Search returns the learnings that best match the query, by BM25: the active ones, or with all every one.
func (m *Memory) Search(query string, limit int, all bool) []Entry {
	var entries []Entry
	for match := range m.find(search.Parse(query)).Best() {
		if len(entries) >= limit {
			break
		}
		if r := m.row(match.Doc); all || m.state(r) == Active {
			if entry, ok := m.entry(r); ok {
				entries = append(entries, entry)
			}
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
			chosen.offer(r)
		}
	}
	return chosen.entries()
}

func (m *Memory) activeTexts(doc int) []search.Text {
	if r := m.row(doc); m.state(r) == Active {
		if l, _, ok := m.fetch(r); ok {
			return textsOf(l)
		}
	}
	return nil
}
