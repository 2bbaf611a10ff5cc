package search

import (
	"unicode"
	"unicode/utf8"
)

// maxQueryBytes leaves the two ends of a pasted log, which is where the question is.
const maxQueryBytes = 4 << 10

// Query is the distinct words of a text, in their order.
type Query struct{ terms []queryTerm }

type queryTerm struct {
	word, stem string
	// telling is 0 for a word that could be in any prompt, and 1 for one that shows what it is about.
	telling float32
	// extends is how much of a word the term adds to the one before it, which it overlaps, and otherwise 0.
	extends float32
}

// Parse takes any text for a query. No character is an operator.
func Parse(text string) Query {
	if half := maxQueryBytes / 2; len(text) > maxQueryBytes {
		text = text[:half] + " " + text[len(text)-half:]
	}
	var q Query
	met := map[string]bool{"": true}
	eachWord(text, func(word string, f form) {
		if f == character {
			return
		}
		if s := stem(word); !met[s] {
			met[s], q.terms = true, append(q.terms, newTerm(word, s, f))
		}
	})
	return q
}

// Empty reports whether the query has no word to search for.
func (q Query) Empty() bool { return len(q.terms) == 0 }

func newTerm(word, stem string, f form) queryTerm {
	first, _ := utf8.DecodeRuneInString(stem)
	t := queryTerm{word: word, stem: stem}
	switch {
	case len(stem) == 1 || unicode.IsDigit(first) || scriptOf(first) == hiragana || listed(commonStems, stem):
	case listed(everydayStems, stem):
		t.telling = 0.5
	default:
		t.telling = 1
	}
	switch {
	case f == nextPair && scriptOf(first) == han:
		t.extends = 0.5 // most words have two characters
	case f == nextPair || f == joined:
		t.extends = 0.15
	}
	return t
}
