package lex

import "strings"

// noteContinuations marks the operators that could not start a statement, or would then be taken for the last one's.
func (s Syntax) noteContinuations(text string, tokens []Token) {
	for i := 1; i < len(tokens); i++ {
		if t := &tokens[i]; t.Depth == 0 && !t.Continues && !t.quoted && !t.InString && !t.literal && (s.Layout == LineBased || s.carriesOn(*t, text[t.Start:])) {
			last := text[max(0, tokens[i-1].End-1)]
			t.Continues = last >= 0x80 || strings.IndexByte(wordBytes+"\"'`)]}>!?", last) >= 0
		}
	}
}

// operates reports whether a word's role ties it to the operand before it, even across a line break.
func (w *word) operates() bool {
	return (w.role == infix || w.role == postfix) && w.level > statementLevel && w.Depth == 0 && !w.separated && w.prev.endsOperand()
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
