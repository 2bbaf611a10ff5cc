// Package cue tells whether a learning is about a command, or quotes a failure. Both go by words
// in their order, since a command or an error is a few common words that only mean something together.
package cue

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxText is how much of a learning is compared.
const maxText = 8 << 10

// A word is what stands between spaces, without the punctuation around it.
type word struct {
	written, lower string
	// opens and closes are true at the ends of a quotation, and ends before any punctuation.
	opens, closes, ends bool
	// path is true of a word that is written with its folder.
	path bool
}

const quotes = "`'\"“”‘’"

func wordsOf(text string) (words []word) {
	punctuation := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }
	parts := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("[，。、：", r) } // a bracket, as in error[E0502]
	for field := range strings.FieldsFuncSeq(text[:min(len(text), maxText)], parts) {
		rest := strings.TrimLeftFunc(field, punctuation)
		core := strings.TrimRightFunc(rest, punctuation)
		before, after := field[:len(field)-len(rest)], rest[len(core):]
		if core == "" || core == "-" {
			if len(words) > 0 {
				last := &words[len(words)-1]
				last.ends, last.closes = true, last.closes || strings.ContainsAny(field, quotes)
			}
			continue
		}
		words = append(words, word{core, strings.ToLower(core), strings.ContainsAny(before, quotes), strings.ContainsAny(after, quotes), after != "", strings.Contains(before+core, "/")})
	}
	return words
}

// listed searches a text, since a map would be built at every start of the program.
func listed(list, word string) bool { return strings.Contains(list, " "+word+" ") }

// smallWords hold a sentence together, and are no part of a command.
const smallWords = " a an and are as at be but by can cannot can't could did do does doesn't for from has have here if in is isn't it its may must never " +
	"no not of on only or should so that the then this to was were when will with without won't "

func startsWithLetter(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsLetter(first)
}
