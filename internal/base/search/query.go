package search

import (
	"unicode"
	"unicode/utf8"
)

// maxQueryBytes leaves the two ends of a pasted log, which is where the question is.
const maxQueryBytes = 4 << 10

// Query is the distinct words of a text, in their order.
type Query struct {
	terms   []queryTerm
	numbers map[string]int // of the terms, by stem
	phrases []phrase
	// initials has a bit for each letter from a to z that a stem starts with.
	initials uint32
}

// A phrase is two terms that follow each other, with at most stop words between.
type phrase [2]int

type queryTerm struct {
	word, stem string
	// telling is 0 for a word that could be in any prompt, and 1 for one that shows what it is about.
	telling float64
	// share is how much of a word the term is. It is below 1 for one that overlaps the term before it.
	share    float64
	overlaps bool
}

// Parse takes any text for a query. No character is an operator.
func Parse(text string) Query {
	if half := maxQueryBytes / 2; len(text) > maxQueryBytes {
		text = text[:half] + " " + text[len(text)-half:]
	}
	q, previous := Query{numbers: map[string]int{}}, -1
	eachWord(text, func(word string, f form) {
		stemmed := stem(word)
		if f == character || stemmed == "" {
			return
		}
		number, met := q.numbers[stemmed]
		if !met {
			number = len(q.terms)
			q.numbers[stemmed], q.initials = number, q.initials|initial(stemmed)
			q.terms = append(q.terms, newTerm(word, stemmed, f, number))
		}
		if f == whole {
			if previous >= 0 {
				q.phrases = append(q.phrases, phrase{previous, number})
			}
			previous = number
		}
	})
	return q
}

// Empty reports whether the query has no word to search for.
func (q Query) Empty() bool { return len(q.terms) == 0 }

// termFor returns the number of the term that a word is filed under, or -1.
func (q Query) termFor(word string) int {
	if bit := initial(word); bit != 0 && q.initials&bit == 0 {
		return -1 // stemming, which is slow, keeps the first letter
	}
	if number, ok := q.numbers[stem(word)]; ok {
		return number
	}
	return -1
}

func initial(word string) uint32 {
	if letter := word[0] | 0x20; 'a' <= letter && letter <= 'z' {
		return 1 << (letter - 'a')
	}
	return 0
}

func newTerm(word, stem string, f form, number int) queryTerm {
	first, _ := utf8.DecodeRuneInString(stem)
	t := queryTerm{word: word, stem: stem, share: 1, overlaps: number > 0 && (f == nextPair || f == joined)}
	switch {
	case len(stem) == 1 || unicode.IsDigit(first) || scriptOf(first) == hiragana || listed(commonStems, stem):
	case listed(everydayStems, stem):
		t.telling = 0.5
	default:
		t.telling = 1
	}
	switch {
	case !t.overlaps:
	case f == joined || scriptOf(first) == han: // most Chinese words have two characters
		t.share = 0.5
	default:
		t.share = 0.15
	}
	return t
}
