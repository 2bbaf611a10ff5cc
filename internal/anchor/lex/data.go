package lex

// canonicalData undoes what formatters do to JSON, TOML and the markup of a component.
func (l words) canonicalData() {
	for w := range l.all {
		switch {
		case w.quoted && (l.dialect == jsonData || l.dialect == component && w.prev.Mark == '='):
			w.requote()
		case w.quoted:
			w.spread(w.text)
		case l.dialect != component && w.Mark == ',' && w.next.Is("]}"):
			w.drop()
		}
	}
}

// canonicalShell makes the blanks count that part one argument from the next: "$a"/b is not "$a" /b.
func (l words) canonicalShell() {
	for w := range l.all {
		if w.quoted {
			w.spread(w.text)
		}
		if w.follows(w.prev) && !w.Is(";|&<>()") && !w.prev.Is(";|&<>(") && (w.prev.Mark != ')' || w.Mark != '{') {
			w.join()
		}
	}
}
