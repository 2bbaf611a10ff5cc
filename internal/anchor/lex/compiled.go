package lex

// canonicalGo undoes what gofmt does.
func (l words) canonicalGo() {
	var loop *word // whose head is being read
	for w := range l.all {
		switch {
		case w.quoted:
			w.spread(w.text)
		case w.is("for"):
			loop = w
			w.dropEmptyClauses()
		case w.Mark == '{' && loop != nil && w.parent == loop.parent:
			loop = nil
		case w.is("return", "break", "continue"):
			w.noteBareJump()
		case w.Mark == ';' && loop == nil, w.Mark == ',' && w.next.Is(")]}"):
			w.drop()
		case w.Mark == '(' && w.pair != nil && w.pair.next.Is("{;") && (w.separated || w.prev.is("if", "for", "switch", "range", ";")),
			w.doubled(), w.wrapsOneResult():
			w.unwrap()
		}
	}
	for w := range l.all {
		if !w.StartsLine && !w.separated && w.prev.endsGoStatement() && (w.Mark == 0 || w.isName() || isDigit(w.Mark) || w.Is("([{*&+-^")) {
			w.join() // a line break before it would start another statement, or field
		}
	}
}

// endsGoStatement reports whether Go takes a line break after w for a semicolon.
func (w *word) endsGoStatement() bool {
	return w.quoted || w.Is(")]}") || w.text != "" && isDigit(w.text[0]) || w.isName() && !w.is(
		"case", "chan", "const", "defer", "else", "for", "func", "go", "goto", "if", "import", "interface", "map", "package", "range", "select", "struct", "switch", "type", "var")
}

// dropEmptyClauses reads "for ; a; {" as "for a {".
func (w *word) dropEmptyClauses() {
	if w.next.Mark != ';' {
		return
	}
	second := w.next.next
	for ; second.text != "" && !second.Is(";{") && !second.is("for"); second = second.next {
		if second.opens() {
			second = second.pair
		}
	}
	if second.Mark == ';' && second.next.Mark == '{' {
		w.next.drop()
		second.drop()
		w.next.separated, second.next.separated = false, false
	}
}

// wrapsOneResult reports whether a parenthesis after a function's parameters holds at most one unnamed type.
func (w *word) wrapsOneResult() bool {
	if w.Mark != '(' || w.pair == nil || w.StartsLine || w.separated || w.prev.Mark != ')' || w.prev.pair == nil {
		return false
	}
	name := w.prev.pair.prev
	if name.Mark == ']' && name.pair != nil {
		name = name.pair.prev
	}
	declared := name.is("func") || name.prev.is("func") || name.prev.pair != nil && name.prev.pair.prev.is("func") || w.parent.prev.is("interface")
	return declared && w.holds(",") == 0 && (w.next.Is(")*[") || w.next.next.Is(").") || w.next.is("map", "chan", "func", "interface", "struct", "<-"))
}

// doubled reports whether a parenthesis holds only another, and is itself no call's.
func (w *word) doubled() bool {
	return w.Mark == '(' && w.pair != nil && w.next.Mark == '(' && w.next.pair == w.pair.prev && !w.calls()
}

// calls reports whether a parenthesis follows something that can be called, or declared.
func (w *word) calls() bool {
	return w.prev.isName() && !w.prev.is("return", "in", "let", "for", "if", "while", "match", "mut", "as", "case") ||
		w.prev.Is(")]") && !w.StartsLine || w.prev.Is(">!?") && w.follows(w.prev)
}

// canonicalRust undoes what rustfmt does.
func (l words) canonicalRust() {
	arms := map[*word]bool{} // the braces of each match
	for w := range l.all {
		if w.is("=>") && w.parent.Mark == '{' {
			arms[w.parent] = true
		}
	}
	var jump *word // the last return, break or continue
	for w := range l.all {
		switch {
		case w.quoted:
			if w.spread(w.text); w.prev.is("extern") && w.is(`"C"`) {
				w.drop()
			}
		case w.is("return", "break", "continue"):
			jump = w
		case w.Mark == ';' && jump != nil && jump.parent == w.parent && w.next.Mark == '}',
			w.Mark == '|' && (arms[w.parent] && (w.prev.Is("{,}") || w.prev.endsAttribute()) || w.prev.is("let")),
			w.Mark == ',' && w.endsRustList():
			w.drop()
		}
	}
	for w := range l.all {
		switch {
		case w.Mark == ',' && arms[w.parent]:
			w.drop()
		case w.doubled(), w.Mark == '{' && (w.wrapsOneExpression() || w.wrapsOneImport()):
			w.unwrap()
		}
	}
}

func (w *word) endsAttribute() bool { return w.Mark == ']' && w.pair != nil && w.pair.prev.Mark == '#' }

// endsRustList reports whether a comma is a list's last, and not the one of (a,).
func (w *word) endsRustList() bool {
	open := w.parent
	if w.next.Mark == ')' && open.pair != nil {
		called := open.calls() && open.follows(open.prev) && !open.prev.is("$", "break") && (open.prev.Mark != '>' || open.prev.prev.Mark != '-')
		return called || open.holds(",") > 1
	}
	return w.next.Is(")]}>;") || w.next.Mark == '{' && !open.Is("([")
}

// wrapsOneImport reports whether a brace is that of "use a::{b}".
func (w *word) wrapsOneImport() bool {
	return w.pair != nil && w.next != w.pair && w.prev.Mark == ':' && w.prev.prev.Mark == ':' && w.holds(",") == 0 && !w.next.is("self")
}

// wrapsOneExpression reports whether a brace is around all of a match arm or a closure, which has no statement.
func (w *word) wrapsOneExpression() bool {
	if w.pair == nil || w.next == w.pair {
		return false
	}
	closure := w.prev.is("|", "||") && w.pair.next.Is(",;)]}")
	return (closure || w.prev.is("=>")) && w.holds(";") == 0
}
