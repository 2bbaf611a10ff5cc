// Package lex splits a file into the tokens that carry its meaning.
//
// Stored fingerprints are hashes of these tokens, so what a version gives for a text never changes.
package lex

import (
	"slices"
	"strings"
)

// Version names a way to read text.
type Version byte

// The versions.
const (
	Plain     Version = 1 // leaves out blanks and comments
	Canonical Version = 2 // also what formatters add, take away or respell
)

// SyntaxOf goes by a file's name, or else by the interpreter that it names.
func SyntaxOf(name, text string, version Version) Syntax {
	s, kind := plainSyntax(name, text)
	if s.Version, s.Kind = version, kind; version == Plain {
		return s
	}
	switch s.dialect = dialectOf(kind); s.dialect {
	case script:
		s.quotes[len(s.quotes)-1].embedded = maxInterpolated
		s.wordMarks, s.jsx = "$", !strings.HasSuffix(kind, "ts")
	case rust:
		s.quotes = slices.Insert(s.quotes, 0, rawString("r####", `"`, `"####`), rawString("r###", `"`, `"###`))
	case tomlData:
		s.quotes = slices.Insert(s.quotes, 0, rawString("", "'''", "'''"))
	default:
	}
	return s
}

// Tokens splits text.
func (s Syntax) Tokens(text string) []Token {
	if s.dialect == component {
		return s.componentTokens(text)
	}
	return s.read(text)
}

func (s Syntax) read(text string) []Token {
	tokens := tokenize(text, s)
	if s.dialect != noDialect {
		tokens = s.canonicalStart(text, tokens)
	}
	if s.Version > Plain && !s.Prose {
		s.noteContinuations(text, tokens)
	}
	return tokens
}

// canonicalStart leaves the tokens of a very long text as they are from some point on, since a word takes the memory of three.
func (s Syntax) canonicalStart(text string, tokens []Token) []Token {
	const most = maxTokens / 4
	if len(tokens) <= most {
		return s.canonical(text, tokens)
	}
	start, rest := s.canonical(text, tokens[:most:most]), most
	for len(start) > 0 && rest < len(tokens) && tokens[rest].Start < start[len(start)-1].End { // its last word may reach further
		rest++
	}
	return slices.Replace(tokens, 0, rest, start...)
}

// Syntax is as much of a language as it takes to tell its tokens from its layout.
// Where it errs, it errs towards seeing a change.
type Syntax struct {
	Version Version
	// Kind is the file's extension, or what stands for one, in lower case.
	Kind    string
	dialect dialect

	lineComments          []string
	blockOpen, blockClose string
	// spacedComments says that a line comment must follow a blank, as in a shell.
	spacedComments bool
	quotes         []delimiter // the first that fits is taken
	// wordMarks belong to words, so that a blank beside one is a change.
	wordMarks string
	// pairs are operators that mean something else with a blank inside.
	pairs []string
	// regexps says that a slash may open a regular expression.
	regexps bool
	// jsx says that "<" may open an element.
	jsx bool
	// heredocs says that <<END opens lines of text.
	heredocs bool
	Layout   Layout
	// Prose has no comments or strings. Its lineComments are margins, skipped where a line starts.
	Prose bool
}

// delimiter opens and closes a string.
type delimiter struct {
	open, close string
	lead        string // must stand before open, as the r of a raw string does
	multiline   bool
	raw         bool // a backslash escapes nothing
	character   bool // holds one character; any other use of the mark is no string
	embedded    int  // the longest ${code} that it may hold, with strings of its own
}

func quoted(mark string) delimiter { return delimiter{open: mark, close: mark} }

func long(mark string) delimiter { return delimiter{open: mark, close: mark, multiline: true} }

func character() delimiter { return delimiter{open: "'", close: "'", character: true} }

func rawString(lead, opener, closer string) delimiter {
	return delimiter{lead: lead, open: opener, close: closer, multiline: true, raw: true}
}

func template(d delimiter) delimiter {
	d.embedded = maxEmbedded
	return d
}

// mayBeOpen reports whether a string of several lines could be open where head ends.
func (d delimiter) mayBeOpen(head string) bool {
	if d.lead == "" && d.open == d.close {
		return d.multiline && strings.Count(head, d.open)%2 == 1
	}
	return strings.Contains(head, d.lead+d.open)
}

// Layout says what line breaks and indentation mean.
type Layout int

// The layouts.
const (
	FreeForm  Layout = iota
	LineBased        // line breaks count
	Indented         // and so does indentation, outside brackets
	Outline          // as indented, and a list may stand level with its key
)

// AsProse reads the words of comments and strings too, and lets them be wrapped anew.
func (s Syntax) AsProse() Syntax {
	prose := Syntax{Version: s.Version, Kind: s.Kind, Prose: true, lineComments: append([]string{">", "* "}, s.lineComments...)}
	if s.dialect == markdown {
		prose.dialect = markdown
	}
	return prose
}

// Whole returns the start of a text without a block comment that its end has cut short.
func (s Syntax) Whole(text string) string {
	if open := strings.LastIndex(text, s.blockOpen); s.blockOpen != "" && open >= 0 && !strings.Contains(text[open:], s.blockClose) {
		return text[:open]
	}
	return text
}

// SurelyCode reports whether what follows head cannot be inside a comment or a string.
// It is far quicker than reading the tokens, and says no when in doubt.
func (s Syntax) SurelyCode(head string) bool {
	if s.dialect == component && !SyntaxOf("a.ts", "", s.Version).SurelyCode(head) {
		return false
	}
	if s.blockOpen != "" && strings.Contains(head, s.blockOpen) &&
		strings.LastIndex(head, s.blockOpen)+len(s.blockOpen) > strings.LastIndex(head, s.blockClose) {
		return false
	}
	return !slices.ContainsFunc(s.quotes, func(d delimiter) bool { return d.mayBeOpen(head) })
}
