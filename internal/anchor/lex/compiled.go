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
}

// wrapsOneResult reports whether a parenthesis between a function's parameters and its body holds at most one unnamed type.
func (w *word) wrapsOneResult() bool {
	if w.Mark != '(' || w.pair == nil || w.pair.next.Mark != '{' || w.prev.Mark != ')' || w.prev.pair == nil {
		return false
	}
	name := w.prev.pair.prev
	declared := name.is("func") || name.prev.is("func") || name.prev.pair != nil && name.prev.pair.prev.is("func")
	return declared && w.holds(",") == 0 && (w.next.Is(")*[") || w.next.next.Is(")."))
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
			w.spread(w.text)
		case w.is("return", "break", "continue"):
			jump = w
		case w.Mark == ';' && jump != nil && jump.parent == w.parent && w.next.Mark == '}',
			w.Mark == '|' && arms[w.parent] && w.prev.Is("{,}"),
			w.Mark == ',' && w.endsRustList():
			w.drop()
		}
	}
	for w := range l.all {
		switch {
		case w.Mark == ',' && arms[w.parent]:
			w.drop()
		case w.doubled(), w.Mark == '{' && w.wrapsOneExpression():
			w.unwrap()
		}
	}
}

// endsRustList reports whether a comma is a list's last, and not the one of (a,).
func (w *word) endsRustList() bool {
	open := w.parent
	if w.next.Mark == ')' && open.pair != nil {
		return open.calls() || open.holds(",") > 1
	}
	return w.next.Is(")]}>;") || w.next.Mark == '{' && !open.Is("([")
}

// wrapsOneExpression reports whether a brace is around all of a match arm or a closure, which has no statement.
func (w *word) wrapsOneExpression() bool {
	if w.pair == nil || w.next == w.pair {
		return false
	}
	closure := w.prev.is("|", "||") && w.pair.next.Is(",;)]}")
	return (closure || w.prev.is("=>")) && w.holds(";") == 0
}
