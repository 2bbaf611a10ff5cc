package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// maxWord leaves out what is no word, such as encoded data.
const maxWord = 64

// form is how a word was taken from its text.
type form int

const (
	whole     form = iota // a word, or a part of an identifier
	joined                // an identifier's parts as one
	character             // one character of a longer run in a script that has no spaces
	pair                  // the first two characters of such a run
	nextPair              // any later two, which overlap the pair before
)

// script parts the characters that can be in one word.
type script int

const (
	blank script = iota
	spaced
	han
	hiragana
	katakana
	otherUnspaced
)

func scriptOf(r rune) script {
	switch {
	case 'a' <= r && r <= 'z' || r == '_' || r == '-':
		return spaced
	case !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r):
		return blank
	case r < 0xe00:
		return spaced
	case unicode.Is(unicode.Han, r):
		return han
	case unicode.Is(unicode.Hiragana, r):
		return hiragana
	case unicode.Is(unicode.Katakana, r) || r == 'ー':
		return katakana
	case unicode.In(r, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return otherUnspaced
	}
	return spaced
}

// eachWord gives the words of text in their own case, not yet stemmed.
func eachWord(text string, visit func(word string, f form)) {
	text = norm.NFKC.String(text)
	start, current := 0, blank
	finish := func(end int) {
		switch current {
		case blank:
		case spaced:
			if sign := languageSign(text[start:end], text[end:]); sign != "" {
				visit(text[start:end+len(sign)], whole)
				return
			}
			splitIdentifier(text[start:end], visit)
		default:
			splitRun(text[start:end], visit)
		}
	}
	for i, r := range text {
		if next := scriptOf(r); next != current {
			finish(i)
			start, current = i, next
		}
	}
	finish(len(text))
}

// languageSign returns the start of rest that makes a letter the name of a language, as in C++ and F#.
func languageSign(word, rest string) string {
	next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(rest, "#"))
	switch {
	case len(word) != 1 || !unicode.IsLetter(rune(word[0])):
	case strings.HasPrefix(rest, "++"):
		return "++"
	case strings.HasPrefix(rest, "#") && !unicode.IsLetter(next): // main.c#parse is a place
		return "#"
	}
	return ""
}

// splitIdentifier parts parseHTTPHeader, parse_http_header and parse-http-header alike.
func splitIdentifier(identifier string, visit func(string, form)) {
	count, start, previous := 0, 0, rune(0)
	finish := func(end, next int) {
		if end > start {
			visit(identifier[start:end], whole)
			count++
		}
		start = next
	}
	for i, r := range identifier {
		switch {
		case r == '_' || r == '-':
			finish(i, i+1)
		case unicode.IsUpper(r) && (!unicode.IsUpper(previous) || startsWord(identifier[i+utf8.RuneLen(r):])):
			finish(i, i)
		}
		previous = r
	}
	if finish(len(identifier), 0); count > 1 {
		visit(identifier, joined)
	}
}

// startsWord reports whether a capital before rest begins a word, as in HTTPHeader but not in URLs.
func startsWord(rest string) bool {
	first, size := utf8.DecodeRuneInString(rest)
	second, _ := utf8.DecodeRuneInString(rest[size:])
	return unicode.IsLower(first) && (first != 's' || unicode.IsLower(second))
}

// splitRun gives every character and every two neighbours, since no mark tells where a word ends.
func splitRun(run string, visit func(string, form)) {
	if utf8.RuneCountInString(run) == 1 {
		visit(run, whole)
		return
	}
	previous, kind := 0, pair
	for i, r := range run {
		end := i + utf8.RuneLen(r)
		visit(run[i:end], character)
		if i > 0 {
			visit(run[previous:end], kind)
			kind = nextPair
		}
		previous = i
	}
}

// fold drops the differences that a searcher does not mean: case, accents and an identifier's joints.
func fold(word string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r >= 0x300 && r <= 0x36f {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(word))
}

// stem returns what a word is filed under, or "" for one that says nothing.
func stem(word string) string {
	if len(word) > maxWord {
		return ""
	}
	if word = fold(word); len(word) <= longestStopWord && listed(stopWords, word) {
		return ""
	}
	if last, _ := utf8.DecodeLastRuneInString(word); last < 'a' || last > 'z' {
		return word // no English ending
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}
