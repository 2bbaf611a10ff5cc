package lex

import (
	"strings"
	"unicode/utf8"
)

// A frame is a part of JSX that is open.
type frame uint8

const (
	noFrame frame = iota
	openingTag
	closingTag
	tagTypes // the <T> in <List<T>>
	children
	braces
)

func (l *lexer) frame() frame {
	if len(l.frames) == 0 {
		return noFrame
	}
	return l.frames[len(l.frames)-1]
}

// jsxMark emits one of "<>{}", and then the text that follows it among an element's children.
func (l *lexer) jsxMark() {
	in, rest, closed := l.frame(), l.text[l.at:], 0
	opened := noFrame
	switch mark := rest[0]; {
	case mark == '{' && in != noFrame:
		opened = braces
	case mark == '<' && in == children && strings.HasPrefix(rest, "</"):
		closed, opened = 1, closingTag
	case mark == '<' && (in == openingTag || in == tagTypes):
		opened = tagTypes
	case mark == '<' && (in == children || l.opensElement(rest)):
		opened = openingTag
	case mark == '>' && in == openingTag && l.tokens[len(l.tokens)-1].Mark != '/':
		closed, opened = 1, children
	case mark == '}' && in != noFrame, mark == '>' && in != noFrame && in != braces && l.text[l.at-1] != '=':
		closed = 1
	}
	if l.frames = l.frames[:len(l.frames)-closed]; opened != noFrame {
		l.frames = append(l.frames, opened)
	}
	if l.emit(l.at + 1); l.frame() == children {
		l.jsxText()
	}
}

// opensElement tells <a> from a comparison, and from the <T> of a generic function.
func (l *lexer) opensElement(text string) bool {
	text = text[1:min(len(text), maxLiteral)]
	after := strings.TrimLeft(text, wordBytes+"$.-")
	name := text[:len(text)-len(after)]
	switch {
	case !l.expectsValue() && !l.lineIsNew:
		return false
	case name == "":
		return strings.HasPrefix(after, ">")
	case strings.HasPrefix(after, ">("):
		return strings.Contains(after, "</"+name)
	}
	return !isDigit(name[0]) && name != "const" && !hasAnyPrefix(after, ",", ": ", " =", " extends ")
}

// jsxText emits words and marks as they are written, up to a tag or a brace. Beside those, a blank that is shown is a token too.
func (l *lexer) jsxText() {
	for afterText := false; len(l.tokens) < maxTokens; afterText = true {
		start, end := l.jsxBlanks()
		rest := l.text[l.at:]
		beforeText := rest != "" && strings.IndexByte("<>{}", rest[0]) < 0
		if start < end && (!afterText || !beforeText) {
			startsLine := strings.Contains(l.text[l.tokens[len(l.tokens)-1].End:start], "\n")
			l.tokens = append(l.tokens, Token{Hash: hashOf(" "), Start: int32(start), End: int32(end), StartsLine: startsLine, literal: true})
		}
		if !beforeText {
			if hasAnyPrefix(rest, ">", "}") { // which text cannot hold, so this was no element
				l.frames = l.frames[:len(l.frames)-1]
			}
			return
		}
		_, size := utf8.DecodeRuneInString(rest)
		l.emit(max(l.wordEnd(), l.at+size))
		last := &l.tokens[len(l.tokens)-1]
		last.Mark, last.literal = 0, true
	}
}

// jsxBlanks passes over blanks, and returns those that are shown: a {" "}, or else all of them if they are on one line.
func (l *lexer) jsxBlanks() (start, end int) {
	first := l.at
	for l.at < len(l.text) {
		switch rest := l.text[l.at:]; {
		case rest[0] == '\n':
			l.breakLine()
		case l.classes[rest[0]] == blankClass:
			l.at++
		case hasAnyPrefix(rest, `{" "}`, "{' '}"):
			start, end = l.at, l.at+len(`{" "}`)
			l.at, l.lineIsNew = end, false
		case end == 0 && l.lineStart <= first:
			return first, l.at
		default:
			return start, end
		}
	}
	return start, end
}
