package search

import (
	"iter"
	"math"
	"slices"
)

// The best match of a prompt is seldom about it: some document always shares a few words. So a match
// is weighed by how much of the prompt's rare words it has, against what chance would give.
const (
	// Considered is how many of the best matches are weighed.
	Considered = 5
	// stressed is for a word in the title, and again for one that the rest repeats.
	stressed = 1.5
	// phraseWeight is for two words that follow each other in both, up to mostPhrases times.
	phraseWeight = 0.5
	mostPhrases  = 2
	// mostUnknown bounds the weight of words that no document has. They show that a prompt is about
	// something else, but a pasted log has hundreds, and none of them can match by chance.
	mostUnknown = 16
	// Company is the strength that is enough beside a match of strength 1.
	Company = 0.7
)

// Strong gives, the best first, the matches that are worth a model's attention unasked.
// Read returns a document's texts, or nil for one to pass over.
func (r Results) Strong(read func(doc int) []Text) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		if !r.mayBeStrong() {
			return
		}
		var weighed []Match
		var strengths []float64
		for match := range r.Best() {
			if texts := read(match.Doc); texts != nil {
				weighed, strengths = append(weighed, match), append(strengths, r.Strength(texts))
			}
			if len(weighed) == Considered {
				break
			}
		}
		for i, match := range weighed {
			if strengths[i] >= Company && slices.Max(strengths) >= 1 && !yield(match) {
				return
			}
		}
	}
}

// mayBeStrong spares most short prompts the reading of any document.
func (r Results) mayBeStrong() bool {
	known := 0
	for i, t := range r.query.terms {
		if r.having[i] > 0 && t.telling > 0 {
			known++
		}
	}
	return known >= 2
}

// Strength is 1 or more for a document that shares more with the query than chance explains,
// and 0 for one that shares less than two telling words.
func (r Results) Strength(texts []Text) float64 {
	shared := r.query.overlap(texts)
	var words, got, known, unknown float64
	for i, t := range r.query.terms {
		weight := t.telling * t.share * r.rarity(i)
		if r.having[i] == 0 {
			unknown += weight
			continue
		}
		known += weight
		found := shared.terms[i]
		if !found.any() || t.telling == 0 {
			continue
		}
		share := t.share
		if t.overlaps && !shared.terms[i-1].any() {
			share = 1 // it starts a word, for all we can tell
		}
		if found.field == Aside {
			share /= 2
		}
		words += share
		got += t.telling * share * r.rarity(i) * found.stress()
	}
	if words < 2 {
		return 0
	}
	got += phraseWeight * float64(min(len(shared.phrases), mostPhrases))
	// What chance gives grows with the prompt, and slowly with the number of documents to pick from.
	return 2 * got / math.Sqrt((known+min(unknown, mostUnknown))*r.scale())
}

// scale counts some documents that are yet to be written, or no word of a small collection could be rare.
func (r Results) scale() float64 {
	const unwritten = 50
	return math.Log(float64(r.live + unwritten))
}

// rarity is 1 for a term that at most one document has, and near 0 for one that all of many have.
func (r Results) rarity(term int) float64 {
	return 1 - math.Log(float64(max(1, r.having[term])))/r.scale()
}
