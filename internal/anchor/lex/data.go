package lex

import "strings"

// canonicalData undoes what prettier and biome do to JSON, YAML and style sheets.
func (l words) canonicalData() {
	for w := range l.all {
		switch {
		case w.quoted && l.dialect == yamlData:
			w.readYAMLString()
		case w.quoted:
			w.spread(`"` + unescapeQuotes(w.text[1:len(w.text)-1]))
		case l.dialect == jsonData && w.Mark == ',' && w.next.Is("]}"), l.dialect == styleSheet && w.Mark == ';' && w.next.Mark == '}':
			w.drop()
		case l.dialect == styleSheet:
			w.respell(styleValue(w))
		}
	}
}

// readYAMLString makes the kind of quotes no matter, where they are around a whole key or value.
func (w *word) readYAMLString() {
	inFlow := w.parent.pair != nil
	starts := w.StartsLine || w.prev.is(":", "-") || inFlow && w.prev.Is("[{,")
	ends := w.next.StartsLine || w.next.text == "" || w.next.Mark == ':' || inFlow && w.next.Is("]},")
	if content := w.text[1 : len(w.text)-1]; starts && ends && !strings.Contains(content, `\`) {
		w.respell(`"` + content)
	}
}

// styleValue spells a colour in lower case, and .50em as 0.5em.
func styleValue(w *word) string {
	if w.text[0] == '#' && w.parent.Mark == '{' && w.next.Mark != '{' {
		return strings.ToLower(w.text)
	}
	unsigned := strings.TrimPrefix(w.text, "-")
	unit := strings.TrimLeft(unsigned, "0123456789.")
	if number := strings.TrimSuffix(unsigned, unit); strings.Trim(number, ".") != "" {
		return strings.TrimSuffix(w.text, unsigned) + script.number(number) + unit
	}
	return w.text
}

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
