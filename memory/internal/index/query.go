package index

import (
	"unicode"
	"unicode/utf8"
)

// maxQueryBytes leaves the two ends of a pasted log, which is where the question is.
const maxQueryBytes = 4 << 10

// A queryTerm is one distinct word of a query.
type queryTerm struct {
	stem string
	// telling is 0 for a word that could be in any prompt, and 1 for one that shows what it is about.
	telling float32
	// extends is how much of a word the term adds to the one before it, which it overlaps, and otherwise 0.
	extends float32
}

func newTerm(stem string, f form) queryTerm {
	first, _ := utf8.DecodeRuneInString(stem)
	t := queryTerm{stem: stem}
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

func termsOf(query string) []queryTerm {
	if half := maxQueryBytes / 2; len(query) > maxQueryBytes {
		query = query[:half] + " " + query[len(query)-half:]
	}
	var terms []queryTerm
	met := map[string]bool{"": true}
	eachWord(query, func(word string, f form) {
		if f == character {
			return
		}
		if s := stem(word); !met[s] {
			met[s], terms = true, append(terms, newTerm(s, f))
		}
	})
	return terms
}
