package lex

import "strings"

// componentTokens reads the script, the style and the markup of a Vue or Svelte file, each by its own rules.
func (s Syntax) componentTokens(text string) (tokens []Token) {
	s.lineComments = nil
	parts := map[string]Syntax{"": s, "script": SyntaxOf("a.ts", "", s.Version), "style": SyntaxOf("a.scss", "", s.Version)}
	for start, part := 0, firstPart(text); start < len(text); {
		length, next := partLength(text[start:], part)
		if len(tokens) >= maxTokens {
			return append(tokens, Token{Hash: hashOf(text[start:]), Start: int32(start), End: int32(len(text))})
		}
		for i, t := range parts[part].read(text[start : start+length]) {
			if t.Start, t.End = t.Start+int32(start), t.End+int32(start); i == 0 && len(tokens) > 0 {
				t.StartsLine = strings.Contains(text[tokens[len(tokens)-1].End:t.Start], "\n")
			}
			tokens = append(tokens, t)
		}
		start, part = start+length, next
	}
	return tokens
}

// firstPart guesses where a text starts, since a quote may be cut from the middle of a file.
func firstPart(text string) string {
	for line := range strings.Lines(text) {
		switch line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")); {
		case strings.HasPrefix(line, "</script"):
			return "script"
		case strings.HasPrefix(line, "</style"):
			return "style"
		case hasAnyPrefix(line, "<", "{#", "{:", "{/", "{{"):
			return ""
		}
	}
	return "script"
}

// partLength measures the part that text starts with, and names the next. Markup has no name, and holds the others' tags.
func partLength(text, part string) (length int, next string) {
	if part != "" {
		inner, _, _ := strings.Cut(text, "</"+part)
		return len(inner), ""
	}
	for line := range strings.Lines(text) {
		if next = tagName(strings.TrimPrefix(line, "\ufeff")); next == "script" || next == "style" {
			return length + tagLength(text[length:]), next
		}
		length += len(line)
	}
	return length, ""
}

func tagName(line string) string {
	name, isTag := strings.CutPrefix(strings.TrimLeft(line, " \t"), "<")
	if !isTag {
		return ""
	}
	return name[:len(name)-len(strings.TrimLeft(name, wordBytes+"-"))]
}

// tagLength measures up to the first ">" outside quotes.
func tagLength(text string) int {
	inString := false
	for i := range len(text) {
		if inString = inString != (text[i] == '"'); text[i] == '>' && !inString {
			return i + 1
		}
	}
	return len(text)
}
