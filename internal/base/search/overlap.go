package search

import "slices"

// overlap is what a document has of a query.
type overlap struct {
	terms []presence // by the query's terms
	// phrases are those of the query's that it has.
	phrases []phrase
}

// presence is how a term stands in a document.
type presence struct {
	// field is the most prominent that has it, and count is for those below the title.
	field Field
	count int
}

func (p presence) any() bool { return p.count > 0 || p.field == Title }

func (p presence) stress() float64 {
	stress := 1.0
	if p.field == Title {
		stress *= stressed
	}
	if p.count > 1 {
		stress *= stressed
	}
	return stress
}

func (q Query) overlap(texts []Text) overlap {
	o := overlap{terms: make([]presence, len(q.terms))}
	for _, text := range texts {
		previous := -1
		eachWord(text.Words, func(word string, f form) {
			i := q.termFor(word)
			if i >= 0 {
				found := &o.terms[i]
				if found.field = max(found.field, text.Field); text.Field != Title {
					found.count++
				}
			}
			if f != whole || i < 0 && (previous < 0 || listed(stopWords, fold(word))) {
				return
			}
			if both := (phrase{previous, i}); slices.Contains(q.phrases, both) && !slices.Contains(o.phrases, both) {
				o.phrases = append(o.phrases, both)
			}
			previous = i
		})
	}
	return o
}

// Shared returns the query's words that the texts have too, as the query spells them.
func (q Query) Shared(texts ...Text) []string {
	var words []string
	for i, found := range q.overlap(texts).terms {
		if found.any() {
			words = append(words, q.terms[i].word)
		}
	}
	return words
}
