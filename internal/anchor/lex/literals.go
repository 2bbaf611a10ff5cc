package lex

import (
	"strings"
	"unicode/utf8"
)

// How far a closing mark is searched for. Without a bound, many marks that never close would take quadratic time.
const (
	maxLiteral      = 4 << 10 // of a string on one line
	maxEmbedded     = 256     // of the code in a template
	maxInterpolated = 2 << 10 // and of that in JavaScript, from version 2
)

// skipComment passes over the comment that starts here, if one does.
func (l *lexer) skipComment() bool {
	if l.at < l.textUntil {
		return false
	}
	rest := l.text[l.at:]
	if l.blockOpen != "" && strings.HasPrefix(rest, l.blockOpen) {
		if length := strings.Index(rest[len(l.blockOpen):], l.blockClose); length >= 0 {
			comment := rest[:len(l.blockOpen)+length+len(l.blockClose)]
			l.at += len(comment)
			if strings.Contains(comment, "\n") {
				l.lineStart, l.lineIsNew = l.at, true
			}
			return true
		}
		l.blockOpen = "" // no later one closes either
	}
	for _, opener := range l.lineComments {
		switch {
		case !strings.HasPrefix(rest, opener):
		case l.Prose && l.lineIsNew:
			l.at += len(opener)
			return true
		case !l.Prose && l.commentMayStart():
			l.at = LineEnd(l.text, l.at)
			return true
		}
	}
	return false
}

func (l *lexer) commentMayStart() bool {
	if l.at == l.lineStart {
		return true
	}
	before := l.text[l.at-1]
	if l.spacedComments {
		return l.classes[before] == blankClass
	}
	return !l.regexps || before != ':' // a URL in JSX text
}

// stringLiteral emits the string that starts here, if one does. A mark that
// nothing closes, such as an apostrophe or a Rust lifetime, starts none.
func (l *lexer) stringLiteral() bool {
	rest := l.text[l.at:]
	if l.dialect == script && rest[0] == '\'' && l.at > 0 && l.classes[l.text[l.at-1]] == wordClass { // an apostrophe in JSX text
		return false
	}
	if l.frame() == openingTag && hasAnyPrefix(rest, `"`, "'") { // an attribute has no escapes, and may have several lines
		if length := strings.IndexByte(rest[1:min(len(rest), maxLiteral)], rest[0]); length >= 0 {
			l.emitString(l.at + length + 2)
			return true
		}
	}
	for i, quote := range l.quotes {
		if !strings.HasPrefix(rest, quote.open) || !strings.HasSuffix(l.text[:l.at], quote.lead) {
			continue
		}
		if length := quote.length(rest); length > 0 {
			l.emitString(l.at + length)
			return true
		}
		if quote.multiline { // no later one closes either
			l.quotes = append(l.quotes[:i:i], l.quotes[i+1:]...)
			return l.stringLiteral()
		}
	}
	return false
}

// length measures the string that text starts with, marks included, or is 0.
func (d delimiter) length(text string) int {
	if d.character && !strings.HasPrefix(text[1:], `\`) {
		_, size := utf8.DecodeRuneInString(text[1:])
		text = text[:min(len(text), size+2)]
	}
	if !d.multiline {
		text = text[:min(len(text), maxLiteral)]
	}
	for i := len(d.open); i < len(text); i++ {
		switch b := text[i]; {
		case b == '\\' && !d.raw:
			i++
		case b == '\n' && !d.multiline:
			return 0
		case b == '$' && d.embedded > 0:
			i += embeddedLength(text[i+1:min(len(text), i+1+d.embedded)], d.multiline)
		case b == d.close[0] && strings.HasPrefix(text[i:], d.close):
			return i + len(d.close)
		}
	}
	return 0
}

// embeddedLength measures the {code} that text starts with, or is 0.
func embeddedLength(text string, multiline bool) int {
	depth := 0
	for i := range len(text) {
		switch b := text[i]; {
		case b == '{':
			depth++
		case depth == 0, b == '\n' && !multiline:
			return 0
		case b == '}':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

// emitString leaves a string whole where a dialect will read it.
func (l *lexer) emitString(end int) {
	if l.dialect == noDialect || l.at < l.textUntil {
		l.emitLines(end)
		return
	}
	l.emit(end)
	l.tokens[len(l.tokens)-1].quoted = true
}

// emitLines makes a token of each line up to end, so that an anchor can hold part of a long string.
func (l *lexer) emitLines(end int) {
	first := len(l.tokens)
	for len(l.tokens) < maxTokens {
		stop := LineEnd(l.text[:end], l.at)
		if stop == end {
			break
		}
		l.emit(l.at + len(strings.TrimSuffix(l.text[l.at:stop], "\r")))
		l.at = stop
		l.breakLine()
		l.continued = true
	}
	l.emit(end)
	for i := first + 1; i < len(l.tokens); i++ {
		l.tokens[i].InString = true
	}
}

// regexpLiteral emits a regular expression, which may hold quotes and what looks like a comment.
func (l *lexer) regexpLiteral() bool {
	if !l.regexps || l.text[l.at] != '/' || !l.expectsValue() {
		return false
	}
	inClass := false
	for i := l.at + 1; i < min(len(l.text), l.at+maxLiteral) && l.text[i] != '\n'; i++ {
		switch b := l.text[i]; {
		case b == '\\' && !strings.HasPrefix(l.text[i+1:], "\n"):
			i++
		case b == '[', b == ']':
			inClass = b == '['
		case b == '/' && !inClass:
			l.emit(i + 1)
			return true
		}
	}
	return false
}

func (l *lexer) expectsValue() bool {
	if len(l.tokens) == 0 {
		return true
	}
	last := l.tokens[len(l.tokens)-1]
	switch l.text[last.Start:last.End] {
	case "(", "[", ",", ";", "=", ":", "?", "!", "&&", "|", ">", "return":
		return true
	case "{", "+", "case", "default", "else", "yield", "await", "throw", "typeof":
		return l.dialect == script
	}
	return false
}

// LineEnd is the offset of the first line feed at or after from, or the end of text.
func LineEnd(text string, from int) int {
	if i := strings.IndexByte(text[from:], '\n'); i >= 0 {
		return from + i
	}
	return len(text)
}

// LineStart is the offset of the line that holds at.
func LineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }
