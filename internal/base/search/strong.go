package search

import (
	"cmp"
	"iter"
	"math"
)

// overlap is what a document and a prompt share.
type overlap struct {
	// words counts the telling words, and weight adds up how rare those are.
	words, weight float32
	lastTerm      int32 // counted from 1
}

// rarity is 1 for a word that one document has, and near 0 for one that all of many have.
// It counts some documents that are yet to be written, or no word of a small collection could be rare.
func rarity(having, docs int) float32 {
	const unwritten = 50
	return float32(math.Log(float64(docs+unwritten)/float64(max(1, having))) / math.Log(float64(docs+unwritten)))
}

func (o *overlap) add(t *queryTerm, number int, rare float32, in Field) {
	share := float32(1)
	if t.extends > 0 && int(o.lastTerm) == number && number > 0 {
		share = t.extends
	}
	o.lastTerm = int32(number + 1)
	if t.telling == 0 {
		return
	}
	switch in {
	case Title:
		rare *= 1.25
	case Aside:
		share /= 2
	}
	o.words += share
	o.weight += share * rare * t.telling
}

// Strong gives, the best first, the matches that are worth a model's attention unasked.
func (r Results) Strong() iter.Seq[Match] {
	var length float32
	for _, t := range r.query.terms {
		if t.telling > 0 {
			length += cmp.Or(t.extends, 1)
		}
	}
	need := float32(1.2 + 0.6*math.Log2(max(1, float64(length)/8)))
	return r.ordered(func(found *tally) bool {
		covers := found.words >= 0.6*length && (found.words >= 3 || found.weight >= need/2)
		return found.words >= 2 && (found.weight >= need || covers)
	})
}
