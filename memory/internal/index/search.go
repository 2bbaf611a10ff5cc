package index

import (
	"cmp"
	"math"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/cache"
)

// The usual constants of BM25.
const (
	saturation = 1.2
	lengthBias = 0.75
)

// A match is how well one learning answers a query.
type match struct {
	score float64 // BM25
	// words counts the telling words that the two share, and weight adds up how rare those are.
	words, weight float32
	lastTerm      int32 // counted from 1
	row           int32
}

// matches returns one for each learning that has any of the terms.
func (m *Memory) matches(terms []queryTerm) []match {
	if len(terms) == 0 || len(m.sources) == 0 {
		return nil
	}
	totals := m.words.Get(cache.KeyOf(totalsKey))
	learnings, words := takeNumber(&totals), takeNumber(&totals)
	all := make([]match, learnings)
	for i, t := range terms {
		list, having := postings(m.words.Get(cache.KeyOf(t.stem))), 0.0
		for range list {
			having++
		}
		idf := math.Log(1 + (float64(learnings)-having+0.5)/(having+0.5))
		rare := rarity(having, float64(learnings))
		for p := range list {
			count, relativeLength := float64(p.count), float64(p.length)*float64(learnings)/float64(words)
			found := &all[p.row]
			found.score += idf * count * (saturation + 1) / (count + saturation*(1-lengthBias+lengthBias*relativeLength))
			found.weigh(t, int32(i+1), rare, p.part)
			found.row = int32(p.row)
		}
	}
	return slices.DeleteFunc(all, func(found match) bool { return found.score == 0 })
}

// rarity is 1 for a word that one learning has, and near 0 for one that all of many have.
// It counts some learnings that are yet to be written, or no word of a small ledger could be rare.
func rarity(having, learnings float64) float32 {
	const unwritten = 50
	return float32(math.Log((learnings+unwritten)/having) / math.Log(learnings+unwritten))
}

func (found *match) weigh(t queryTerm, number int32, rare float32, in part) {
	share := float32(1)
	if t.extends > 0 && found.lastTerm == number-1 && number > 1 {
		share = t.extends
	}
	found.lastTerm = number
	if t.telling == 0 {
		return
	}
	switch in {
	case inSubject:
		rare *= 1.25 // it says what the learning is about
	case inEvidence:
		share /= 2 // it says how a thing was found out, which is often beside the point
	}
	found.words += share
	found.weight += share * rare * t.telling
}

// strongFor returns the test for a match that is worth the model's attention unasked: two telling
// words that are fairly rare, or that are most of the prompt. A long prompt shares a few with
// anything, so it needs more.
func strongFor(terms []queryTerm) func(match) bool {
	var length float32
	for _, t := range terms {
		if t.telling > 0 {
			length += cmp.Or(t.extends, 1)
		}
	}
	need := float32(1.2 + 0.6*math.Log2(max(1, float64(length)/8)))
	return func(found match) bool {
		covers := found.words >= 0.6*length && (found.words >= 3 || found.weight >= need/2)
		return found.words >= 2 && (found.weight >= need || covers)
	}
}

// Search returns the learnings that best match the query, by BM25: the active ones, or with all every one.
func (m *Memory) Search(query string, limit int, all bool) []Entry {
	var entries []Entry
	for _, r := range m.byRelevance(m.matches(termsOf(query))) {
		if len(entries) >= limit {
			break
		}
		if all || m.state(r) == Active {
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
	terms := termsOf(prompt)
	strong := strongFor(terms)
	matches := slices.DeleteFunc(m.matches(terms), func(found match) bool { return !strong(found) })
	chosen := m.choose(limit)
	for _, r := range m.byRelevance(matches) {
		if chosen.full() {
			break
		}
		if m.state(r) == Active && !known(r.key) {
			chosen.offer(r)
		}
	}
	return chosen.entries()
}

func (m *Memory) byRelevance(matches []match) []row {
	if len(matches) == 0 {
		return nil
	}
	all := m.rows()
	matches = slices.DeleteFunc(matches, func(found match) bool { return int(found.row) >= all.count() })
	slices.SortFunc(matches, func(a, b match) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return m.rank(all.at(int(a.row))).compare(m.rank(all.at(int(b.row))))
	})
	ordered := make([]row, len(matches))
	for i, found := range matches {
		ordered[i] = all.at(int(found.row))
	}
	return ordered
}
