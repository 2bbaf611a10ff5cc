package lex

import "strings"

// noteContinuations marks the operators that could not start a statement, or would then be taken for the last one's.
func (s Syntax) noteContinuations(text string, tokens []Token) {
	for i := 1; i < len(tokens); i++ {
		if t := &tokens[i]; t.Depth == 0 && !t.quoted && !t.InString && (s.Layout == LineBased || s.carriesOn(*t, text[t.Start:])) {
			last := text[max(0, tokens[i-1].End-1)]
			t.Continues = last >= 0x80 || strings.IndexByte(wordBytes+"\"'`)]}>!?", last) >= 0
		}
	}
}

// carriesOn is given the text from a token on. A sign or a star needs a blank after it, or it could be a prefix.
func (s Syntax) carriesOn(t Token, text string) bool {
	if len(text) < 2 {
		return t.Is(".|")
	}
	switch text[0] {
	case '.':
		return t.Mark == '.' && text[1] != '.'
	case '|':
		return true
	case '?', '&', '-', '+', '*', '/', '%', '^', '=', '!', '<', '>':
		return text[1] == ' ' && text[0] != '=' && text[0] != '!' || hasAnyPrefix(text, "?.", "??", "?:", "&&", "&.", "->", "==", "!=", "<=", ">=", "<<")
	case 'a', 'e', 'f', 'i', 'n', 'o':
		return strings.HasPrefix(text, "as ") || s.dialect == python && hasAnyPrefix(text, "and ", "or ", "if ", "else ", "in ", "is ", "not ", "for ")
	}
	return false
}
