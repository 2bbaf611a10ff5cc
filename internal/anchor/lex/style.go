package lex

import "strings"

// canonicalStyle undoes what prettier and biome do to style sheets.
func (l words) canonicalStyle() {
	inSelector, end := false, l.head // of the statement
	for w := range l.all {
		if end == l.head && w.prev == l.head || end != l.head && w.Start >= end.Start && w != end {
			end = w.statementEnd()
			inSelector = end.Mark == '{' && w.Mark != '@'
		}
		switch {
		case w.quoted:
			w.requote()
		case w.Mark == ';' && w.next.Is(";}"):
			w.drop()
		case inSelector && w.prev.Mark == '=' && w.parent.Mark == '[':
			w.respell(`"` + w.text)
		case inSelector && w.follows(w.prev) && !w.prev.Is(",>+~({};[") && (w.Is(":[&*") || w.text[0] == '.' || w.text[0] == '#' || w.prev.Is("&)]") && w.isName()):
			w.join() // a blank here would select a descendant
		case !inSelector && !w.parent.prev.is("url"):
			w.respell(styleValue(w))
		}
	}
}

// statementEnd returns the brace or the semicolon that ends a selector or a declaration.
func (w *word) statementEnd() *word {
	for ; w.text != ""; w = w.next {
		if w.Mark == '{' && w.pair != nil && strings.HasSuffix(w.prev.text, "#") { // #{$name}
			w = w.pair
		} else if w.Is("{};") {
			break
		}
	}
	return w
}

// styleValue spells a colour in lower case, and .50EM as 0.5em.
func styleValue(w *word) string {
	if w.text[0] == '#' || w.prev.Mark == '!' {
		return strings.ToLower(w.text)
	}
	unsigned := strings.TrimPrefix(w.text, "-")
	unit := strings.TrimLeft(unsigned, "0123456789.")
	if number := strings.TrimSuffix(unsigned, unit); strings.Trim(number, ".") != "" {
		return strings.TrimSuffix(w.text, unsigned) + script.number(number) + strings.ToLower(unit)
	}
	return w.text
}
