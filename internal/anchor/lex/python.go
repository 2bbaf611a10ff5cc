package lex

// canonicalPython undoes what black and ruff do.
func (l words) canonicalPython() {
	l.splitStatements()
	l.readPythonStrings()
	l.notePythonRoles()
	statement := l.head
	commas := 0 // outside brackets, since the statement began or last assigned
	for w := range l.all {
		if w.Depth > 0 {
			commas = 0
		}
		switch {
		case w.Mark == '=' && w.parent == l.head:
			commas = 0
		case w.Mark == ',' && w.next.Is(")]}") && !w.makesTuple():
			w.drop()
		case w.Mark == ',' && w.parent == l.head:
			if commas++; commas > 1 && (w.next.Depth > 0 || w.next.Mark == '=' || w.next == l.head) {
				w.drop()
			}
		}
	}
	for w := range l.all {
		if w.Depth > 0 {
			statement = w
		}
		switch {
		case w.Mark == '(' && w.next == w.pair && w.prev.prev.is("class"):
			w.unwrap()
		case w.groups() && l.needlessInPython(w, statement):
			w.unwrap()
		}
	}
}

// splitStatements reads "if a: b; c" as the three lines that a formatter makes of it.
func (l words) splitStatements() {
	var column, depth uint16
	header, lambdas := false, 0
	for w := range l.all {
		if w.Depth > 0 {
			column, depth, lambdas = w.Column, w.Depth, 0
			header = w.is("if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def", "class", "async") ||
				w.is("case") && !w.next.Is(":=.")
		}
		switch ends := w.next.Depth > 0 || w.next == l.head; {
		case w.parent != l.head:
		case w.is("lambda"):
			lambdas++
		case w.Mark == ':' && lambdas > 0:
			lambdas--
		case w.Mark == ':' && header && !ends:
			w.next.Column, w.next.Depth, w.next.StartsLine = column+4, depth+1, true
		case w.Mark == ';':
			if w.drop(); !ends {
				w.next.Column, w.next.Depth, w.next.StartsLine = column, depth, true
			}
		}
	}
}

func (l words) notePythonRoles() {
	loop := map[*word]bool{} // the brackets in which a "for" waits for its "in"
	for w := range l.all {
		afterOperand := w.prev.endsOperand() && w.Depth == 0
		level, isInfix := pythonInfix(w.text)
		switch {
		case w.quoted, w.Is(")]}"), w.prev.Mark == '.' && !w.is("import") && w.Depth == 0:
		case w.Is("([{") && afterOperand:
			w.role, w.level = postfix, postfixLevel
		case w.Is("([{"):
			w.role = prefix
		case w.is("for"):
			w.role, w.level, loop[w.parent] = infix, generatorLevel, true
		case w.is("in") && loop[w.parent]:
			w.role, w.level, loop[w.parent] = infix, statementLevel, false
		case isInfix && (afterOperand || w.is("in") || w.is("not") && w.prev.is("is") || w.Is(":,")):
			w.role, w.level = infix, level
		case w.Depth > 0 && w.is("match", "case") && w.next.Mark == '(' && w.next.pair != nil && w.next.pair.next.is(":", "if"):
			w.role, w.level = prefix, statementLevel
		default:
			if level, isPrefix := pythonPrefix(w.text); isPrefix {
				w.role, w.level = prefix, level
			}
		}
		w.Continues = w.operates()
	}
}

func pythonInfix(operator string) (level, bool) {
	switch operator {
	case ":", ":=", "->", "as", "from", "async":
		return statementLevel, true
	case "if", "else":
		return choiceLevel, true
	case "or":
		return orLevel, true
	case "and":
		return andLevel, true
	case "<", ">", "<=", ">=", "==", "!=", "in", "not", "is":
		return pythonCompareLevel, true
	case "@":
		return multiplyLevel, true
	}
	level, ok := arithmeticLevel(operator)
	if level == assignLevel {
		level = statementLevel
	}
	return level, ok
}

func pythonPrefix(operator string) (level, bool) {
	switch operator {
	case "yield":
		return commaLevel, true
	case "return", "if", "elif", "while", "assert", "del", "raise", "with", "except", "import", "from", "@":
		return statementLevel, true
	case "lambda":
		return assignLevel, true
	case "not":
		return notLevel, true
	case "*", "**":
		return bitOrLevel, true
	case "+", "-", "~":
		return pythonSignLevel, true
	case "await":
		return unaryLevel, true
	}
	return 0, false
}

// makesTuple reports whether a last comma is the one of (a,) or x[a,].
func (w *word) makesTuple() bool {
	open := w.parent
	tuple := open.Mark == '(' && open.role == prefix && !open.prev.is("import", "with") || open.Mark == '[' && open.role == postfix && !open.prev.prev.is("def", "class", "type")
	return tuple && open.pair != nil && open.holds(",") == 1
}

func (l words) needlessInPython(w, statement *word) bool {
	left, right := w.prev, w.pair.next
	switch inner := w.loosest(false); {
	case left.Mark == '(' && left.pair == right && (left.role == prefix || inner == generatorLevel):
		return true
	case inner == generatorLevel:
		return false
	case inner > commaLevel:
		return w.needless(inner)
	case left.is("for"):
		return right.is("in")
	case left.Mark == '[' && left.role == postfix:
		return left.pair == right
	}
	// A tuple, or a yield, can go bare only at the top of a statement.
	operator, _ := arithmeticLevel(left.text)
	starts := w.Depth > 0 || operator == assignLevel || left.is("return", "yield", "del", "import", "with", "case") || left.is("in") && statement.is("for", "async")
	ends := right.Depth > 0 || right == l.head || right.Mark == '=' || right.Mark == ':' && w.Depth == 0
	return starts && ends && w.parent == l.head
}
