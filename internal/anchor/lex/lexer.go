package lex

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
)

// maxTokens bounds the memory that one file takes. All that follows is one last token.
const maxTokens = 1 << 20

const wordBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

// Token is a word, a mark, or one line of a string.
type Token struct {
	Hash uint64
	// Start and End take in the marks beside it that do not count, such as a semicolon.
	Start, End int32
	// Where the layout counts, a token that starts a statement has its indentation as
	// written and its depth of nesting, both counted from one. Any other has zeros.
	Column, Depth uint16
	StartsLine    bool
	// Mark is the token's byte, if it has only one.
	Mark byte
	// Continues says that it carries on an expression that could have ended before it. Version 1 never says so.
	Continues bool
	// InString marks a string's later lines.
	InString bool
	quoted   bool
	// literal marks text among code: that of JSX, a here-document or a YAML block scalar.
	literal bool
}

// Key is what two tokens must share to be the same.
func (t Token) Key() uint64 { return t.Hash + uint64(t.Depth)*0x9e3779b97f4a7c15 }

// Is reports whether the token is one of some marks.
func (t Token) Is(marks string) bool { return strings.IndexByte(marks, t.Mark) >= 0 }

func hashOf(text string) uint64 {
	if len(text) == 1 {
		return (uint64(text[0]) + 1) * 0xc2b2ae3d27d4eb4f
	}
	return xxhash.Sum64String(text)
}

// class is what a byte can be the start of.
type class uint8

const (
	markClass class = iota
	wordClass
	blankClass
	breakClass
	specialClass // a comment, a string or a pair, depending on what follows
)

type lexer struct {
	Syntax
	text    string
	classes [256]class
	tokens  []Token

	at, lineStart int
	lineIsNew     bool // it has no token yet
	continued     bool // the line before it ended in a backslash, or inside a string
	brackets      int
	columns       []uint16 // of the blocks that are open
	textUntil     int      // no comment starts before this offset
	frames        []frame
	unclosed      int // bytes read in vain for the end of a here-document
}

// tokenize splits text into its tokens, leaving out blanks and comments.
func tokenize(text string, s Syntax) []Token {
	l := lexer{Syntax: s, text: text, lineIsNew: true, tokens: make([]Token, 0, min(len(text)/4, maxTokens)+1)}
	l.classify()
	for l.at < len(text) {
		if len(l.tokens) >= maxTokens {
			l.emit(len(text))
			break
		}
		switch l.classes[text[l.at]] {
		case blankClass:
			l.at++
		case breakClass:
			l.noteTextBlock()
			l.breakLine()
		case wordClass:
			l.emit(l.wordEnd())
		case markClass:
			l.emit(l.at + 1)
		case specialClass:
			l.special()
		}
	}
	return l.tokens
}

func (l *lexer) classify() {
	set := func(class class, members string) {
		for i := range len(members) {
			l.classes[members[i]] = class
		}
	}
	for b := utf8.RuneSelf; b < len(l.classes); b++ {
		l.classes[b] = specialClass
	}
	set(wordClass, wordBytes)
	set(wordClass, l.wordMarks)
	set(blankClass, " \t\r\f\v")
	set(breakClass, "\n")
	set(specialClass, `\`)
	if l.Layout >= Indented {
		set(specialClass, "()[]{}")
	}
	if l.jsx {
		set(specialClass, "<>{}")
	}
	if l.blockOpen != "" {
		set(specialClass, l.blockOpen[:1])
	}
	for _, comment := range l.lineComments {
		set(specialClass, comment[:1])
	}
	for _, pair := range l.pairs {
		set(specialClass, pair[:1])
	}
	for _, quote := range l.quotes {
		set(specialClass, quote.open[:1])
	}
}

func (l *lexer) breakLine() {
	l.at++
	l.lineStart, l.lineIsNew = l.at, true
}

// emit makes a token of all up to end.
func (l *lexer) emit(end int) {
	t := Token{Hash: hashOf(l.text[l.at:end]), Start: int32(l.at), End: int32(end), StartsLine: l.lineIsNew, literal: l.at < l.textUntil}
	if end == l.at+1 {
		t.Mark = l.text[l.at]
	}
	if l.lineIsNew && l.Layout != FreeForm && l.brackets == 0 && !l.continued {
		t.Column, t.Depth = l.indentation()
	}
	if len(l.tokens) == cap(l.tokens) && len(l.tokens) > maxTokens/16 { // once, for all that can follow: step by step would leave four times as much behind
		l.tokens = slices.Grow(l.tokens, max(1, min(len(l.text)-l.at, maxTokens+1-len(l.tokens))))
	}
	l.tokens = append(l.tokens, t)
	l.at, l.lineIsNew, l.continued = end, false, false
}

// indentation tells depth from width, so that four spaces may become two.
func (l *lexer) indentation() (column, depth uint16) {
	if l.Layout == LineBased {
		return 1, 1
	}
	margin := l.text[l.lineStart:l.at]
	width := len(margin) + 7*strings.Count(margin, "\t")
	column = uint16(min(width, 1<<12)) + 1
	level := column
	if l.Layout == Outline && strings.HasPrefix(l.text[l.at:], "- ") {
		level++
	}
	for len(l.columns) > 0 && l.columns[len(l.columns)-1] >= level {
		l.columns = l.columns[:len(l.columns)-1]
	}
	l.columns = append(l.columns, level)
	depth = uint16(len(l.columns))
	if l.dialect == yamlData && level > column { // an item's first key stands after its dash, and its others under that
		line := l.text[l.at:LineEnd(l.text, l.at)]
		if item := strings.TrimLeft(line[1:], " "); startsEntry(item) {
			l.columns = append(l.columns, column+uint16(min(len(line)-len(item), 1<<12)))
		}
	}
	return column, depth
}

func (l *lexer) wordEnd() int {
	text, end := l.text, l.at
	for {
		for end < len(text) && l.classes[text[end]] == wordClass {
			end++
		}
		switch {
		case end == len(text):
			return end
		case text[end] >= utf8.RuneSelf:
			r, size := utf8.DecodeRuneInString(text[end:])
			if !joinsWords(r) {
				return end
			}
			end += size
		case l.dialect == rust && l.at > 0 && text[l.at-1] == '.': // the fields in a.0.1
			return end
		case (text[end] == '.' || text[end] == ',' && l.Prose) && end+1 < len(text) && isDigit(text[end-1]) && isDigit(text[end+1]):
			end++
		default:
			return end
		}
	}
}

// joinsWords leaves out the scripts that put no blanks between words: each character is a token.
func joinsWords(r rune) bool {
	return r < 0x2e80 && (unicode.IsLetter(r) || unicode.IsMark(r) || unicode.IsDigit(r))
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func (l *lexer) special() {
	rest := l.text[l.at:]
	switch {
	case rest[0] >= utf8.RuneSelf:
		l.wideCharacter()
	case rest[0] == '\\' && !l.Prose:
		l.backslash()
	case l.jsx && strings.IndexByte("<>{}", rest[0]) >= 0:
		l.jsxMark()
	case l.skipComment(), l.stringLiteral(), l.regexpLiteral():
	default:
		l.mark()
	}
}

func (l *lexer) wideCharacter() {
	switch r, size := utf8.DecodeRuneInString(l.text[l.at:]); {
	case joinsWords(r):
		l.emit(l.wordEnd())
	case unicode.IsSpace(r):
		l.at += size
	default:
		l.emit(l.at + size)
	}
}

// backslash continues a line, or takes the meaning from the next character.
func (l *lexer) backslash() {
	next := l.text[l.at+1:]
	if strings.HasPrefix(next, "\n") || strings.HasPrefix(next, "\r\n") {
		l.at++
		l.continued = true
		return
	}
	_, size := utf8.DecodeRuneInString(next)
	l.emit(l.at + 1 + size)
}

func (l *lexer) mark() {
	rest := l.text[l.at:]
	for _, pair := range l.pairs {
		if strings.HasPrefix(rest, pair) {
			l.emit(l.at + len(pair))
			return
		}
	}
	l.emit(l.at + 1)
	switch rest[0] {
	case '(', '[', '{':
		// In an outline a bracket may be mere text, and never close.
		if l.Layout == Indented {
			l.brackets++
		}
	case ')', ']', '}':
		l.brackets = max(0, l.brackets-1)
	}
}
