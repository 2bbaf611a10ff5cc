package lex

import "strings"

// maxUnclosed bounds the bytes that are read in vain for the closing lines of here-documents.
const maxUnclosed = 4 << 20

func (s Syntax) hasTextBlocks() bool { return s.heredocs || s.Layout == Outline }

// noteTextBlock looks at the line that has just ended. If it opens a here-document
// or a YAML block scalar, what looks like a comment in the lines after it is text.
func (l *lexer) noteTextBlock() {
	if !l.hasTextBlocks() || l.lineIsNew || l.at < l.textUntil {
		return
	}
	line, rest := l.text[l.lineStart:l.tokens[len(l.tokens)-1].End], l.text[l.at+1:]
	switch {
	case l.Layout == Outline && opensScalar(line):
		l.textUntil = l.at + indentedUnder(line, rest)
	case l.heredocs && l.unclosed < maxUnclosed:
		if name := heredocName(line); name != "" {
			if length, closed := heredocLength(rest, name); closed {
				l.textUntil = l.at + length
			} else {
				l.unclosed += len(rest)
			}
		}
	}
}

func opensScalar(line string) bool {
	line = strings.TrimRight(line, "+-123456789")
	return strings.HasSuffix(line, " |") || strings.HasSuffix(line, " >")
}

// indentedUnder returns the length of the lines that start text and are indented under a key.
func indentedUnder(key, text string) (length int) {
	column := len(key) - len(strings.TrimLeft(key, " "))
	if strings.Contains(key, ": ") { // the key of a list's item stands after its dash
		column = len(key) - len(strings.TrimLeft(key, " -"))
	}
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" && IndentOf(line) <= column {
			break
		}
		length += len(line)
	}
	return length
}

// IndentOf counts the blanks that start a line.
func IndentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// heredocName returns the END of <<END, <<-'END', <<~END or <<<END. "list << item" has none.
func heredocName(line string) string {
	_, name, _ := strings.Cut(line, "<<")
	if len(name) > 1 && name[0] == ' ' && 'a' <= name[1] && name[1] <= 'z' {
		return ""
	}
	name = strings.TrimLeft(name, `<-~ '"\`)
	return name[:len(name)-len(strings.TrimLeft(name, wordBytes))]
}

func heredocLength(text, name string) (length int, closed bool) {
	for line := range strings.Lines(text) {
		if strings.Trim(line, " \t\r\n;,)") == name {
			return length, true
		}
		length += len(line)
	}
	return 0, false
}
