package search

import (
	"cmp"
	"iter"
	"math"
	"slices"
)

// The usual constants of BM25.
const (
	saturation = 1.2
	lengthBias = 0.75
)

// Index is segments that are searched as one. Their documents are numbered on from each to the
// next, and score exactly as they would in one segment that held only the live ones.
type Index struct {
	Segments []*Segment
	// Dead are the documents that no longer count.
	Dead []int
	// Tie orders two documents of the same score, the better first. Without it the later one is.
	Tie func(a, b int) int
}

// Match is a document that has some of a query's words.
type Match struct {
	Doc int
	// Score is by BM25.
	Score float64
}

// Results are the matches of one query.
type Results struct {
	query  Query
	tie    func(a, b int) int
	scores []float32 // by document
	// words counts, by document, the query's terms that it has.
	words []uint8
	// least is how many of those a match must have.
	least uint8
	// live counts the documents, and having those with each of the query's terms.
	live   int
	having []int
}

// collection is what scoring needs to know of all the documents.
type collection struct {
	lengths     []lengths // by segment
	dead        []bool
	live, words int
}

func (x Index) collection() (c collection, err error) {
	docs := 0
	for _, s := range x.Segments {
		docs += s.docs
	}
	c.lengths, c.dead = make([]lengths, len(x.Segments)), setOf(x.Dead, docs)
	dead := c.dead
	for i, s := range x.Segments {
		if c.lengths[i], err = s.lengths(); err != nil {
			return c, err
		}
		for doc, gone := range dead[:s.docs] {
			if !gone {
				c.live, c.words = c.live+1, c.words+c.lengths[i].of(doc)
			}
		}
		dead = dead[s.docs:]
	}
	return c, nil
}

// Search scores every document that has a word of the query. Its only error is ErrDamaged.
func (x Index) Search(q Query) (Results, error) {
	if q.Empty() {
		return Results{}, nil
	}
	c, err := x.collection()
	if err != nil {
		return Results{}, err
	}
	r := Results{query: q, tie: x.Tie, scores: make([]float32, len(c.dead)), words: make([]uint8, len(c.dead)), live: c.live, having: make([]int, len(q.terms))}
	perWord := float32(saturation * lengthBias * float64(c.live) / float64(max(1, c.words)))
	lists := make([]postings, len(x.Segments))
	for number, t := range q.terms {
		first := 0
		for i, s := range x.Segments {
			if lists[i], err = s.postings(termOf(t.stem)); err != nil {
				return Results{}, err
			}
			for p := range lists[i].all(s.docs) {
				if !c.dead[first+p.doc] {
					r.having[number]++
				}
			}
			first += s.docs
		}
		having := float64(r.having[number])
		idf := float32(math.Log(1+(float64(c.live)-having+0.5)/(having+0.5)) * (saturation + 1))
		first = 0
		for i, s := range x.Segments {
			for p := range lists[i].all(s.docs) {
				if !c.dead[first+p.doc] {
					count := float32(p.count)
					r.words[first+p.doc]++
					r.scores[first+p.doc] += idf * count / (count + saturation*(1-lengthBias) + perWord*float32(c.lengths[i].of(p.doc)))
				}
			}
			first += s.docs
		}
	}
	return r, nil
}

// Best gives every match, the best first. It sorts a few at a time, since most callers stop at the first of very many.
func (r Results) Best() iter.Seq[Match] {
	return func(yield func(Match) bool) {
		for given, wanted := 0, 16; ; given, wanted = wanted, wanted*16 {
			docs := r.top(wanted)
			for _, doc := range docs[given:] {
				if !yield(Match{doc, float64(r.scores[doc])}) {
					return
				}
			}
			if len(docs) < wanted {
				return
			}
		}
	}
}

// Whole gives the matches that have every word of a short query, the best first.
func (r Results) Whole() iter.Seq[Match] {
	r.least = uint8(len(r.query.terms))
	return r.Best()
}

func (r Results) top(wanted int) []int {
	var docs []int
	trim := func() {
		slices.SortFunc(docs, r.compare)
		docs = docs[:min(wanted, len(docs))]
	}
	last := -1 // the worst that is still wanted, once there are enough
	for doc, score := range slices.Backward(r.scores) {
		if score == 0 || r.words[doc] < r.least || last >= 0 && (score < r.scores[last] || r.compare(doc, last) > 0) {
			continue
		}
		if docs = append(docs, doc); len(docs) == 2*wanted {
			trim()
			last = docs[wanted-1]
		}
	}
	trim()
	return docs
}

func (r Results) compare(a, b int) int {
	if x, y := r.scores[a], r.scores[b]; x != y {
		return cmp.Compare(y, x)
	}
	if r.tie != nil {
		return cmp.Or(r.tie(a, b), b-a)
	}
	return b - a
}
