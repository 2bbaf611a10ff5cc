package lex

import "strings"

// canonicalMarkdown undoes what prettier does outside code blocks: to bullets, emphasis and the rule of a table.
func canonicalMarkdown(text string, tokens []Token) []Token {
	kept, fenced, rule := make([]Token, 0, len(tokens)), false, false
	for _, t := range tokens {
		if t.StartsLine {
			line := text[t.Start:LineEnd(text, int(t.Start))]
			fenced = fenced != hasAnyPrefix(line, "```", "~~~")
			if rule = strings.Trim(line, "|-: \t\r") == ""; !fenced && !rule && hasAnyPrefix(line, "- ", "* ", "+ ") {
				kept = append(kept, Token{Start: t.Start, StartsLine: true})
				continue
			}
		}
		if last := len(kept) - 1; last >= 0 && kept[last].End == 0 { // a bullet
			kept, t.StartsLine = kept[:last], true
		}
		switch last := len(kept) - 1; {
		case !fenced && rule && t.Mark == '-' && !t.StartsLine && kept[last].Mark == '-':
			kept[last].End = t.End
		case !fenced && (text[t.Start] == '_' || text[t.End-1] == '_'):
			kept = appendEmphasized(kept, text, t)
		default:
			kept = append(kept, t)
		}
	}
	if last := len(kept) - 1; last >= 0 && kept[last].End == 0 {
		return kept[:last]
	}
	return kept
}

// appendEmphasized reads _word_ as *word*.
func appendEmphasized(tokens []Token, text string, t Token) []Token {
	for end := t.End; t.Start < end; t.Start, t.StartsLine = t.End, false {
		t.End, t.Hash, t.Mark = t.Start+1, hashOf("*"), '*'
		if text[t.Start] != '_' {
			name := strings.TrimRight(text[t.Start:end], "_")
			t.End, t.Hash, t.Mark = t.Start+int32(len(name)), hashOf(name), 0
		}
		if tokens = append(tokens, t); len(tokens) > maxTokens {
			tokens[len(tokens)-1].End, tokens[len(tokens)-1].Hash = end, hashOf(text[t.Start:end])
			break
		}
	}
	return tokens
}
