package lex

import (
	"slices"
	"strings"
)

// canonicalScript undoes what prettier and biome do to JavaScript and TypeScript.
func (l words) canonicalScript() {
	for w := range l.all {
		switch {
		case w.quoted:
			l.readScriptString(w)
		case len(w.text) > 2 && w.text[0] == '/' && w.next.follows(w) && w.next.isName(): // a regular expression's flags
			w.next.respell(string(slices.Sorted(slices.Values([]byte(w.next.text)))))
		case w.is("return", "throw", "yield", "break", "continue") && w.prev.Mark != '.':
			w.noteBareJump()
		case w.Mark == ';' && w.optional(), w.Mark == ',' && w.separatesNothing():
			w.drop()
		case w.Is("|&") && w.prev.is("=", ":", "(", "<", ",", "[", "=>", "?", "extends", "as", "satisfies", "is", "in"):
			w.drop()
		}
	}
	for w := range l.all {
		w.noteScriptRole()
		w.Continues = w.continuesScript()
	}
	for w := range l.all {
		switch {
		case w.Mark == '(' && w.pair != nil && w.pair.next.is("=>"):
			if w.next.isName() && w.next.next == w.pair {
				w.unwrap()
			}
		case w.groups() && w.needlessInScript():
			if w.next.Mark == '{' && w.prev.is("=>") { // or it would be taken for a body
				w.next.respell("({")
			}
			w.unwrap()
		case w.Mark == '(' && w.next == w.pair && w.constructs() && w.pair.leastBefore() < optionalLevel:
			w.unwrap()
		case w.role == postfix && (w.quoted || w.Is("([") && w.next != w.pair), w.role == infix && w.Is("+-"):
			w.join() // a semicolon before it would have made it another thing
		}
	}
}

// noteBareJump tells "return; a", and a line break there, from "return a".
func (w *word) noteBareJump() {
	if w.next.StartsLine || w.next.Is(";}") || w.next.text == "" {
		w.respell(w.text + ";")
		w.next.separated = true
	}
}

// optional reports whether a semicolon is neither in the head of a loop nor the whole of a body.
func (w *word) optional() bool {
	inLoopHead := w.parent.Mark == '(' && w.parent.prev.is("for")
	head := w.prev.pair
	isBody := w.prev.is("else") || w.prev.Mark == ')' && head != nil && head.prev.prev.Mark != '.' &&
		(head.prev.is("if", "for") || head.prev.is("await") && head.prev.prev.is("for") || head.prev.is("while") && !head.prev.endsDo())
	return !inLoopHead && !isBody
}

// endsDo reports whether a "while" follows the body of a "do".
func (w *word) endsDo() bool {
	const longest = 16 // of a body without braces
	for body, steps := w.prev, 0; steps < longest && !body.Is("([{") && !body.is("while"); body, steps = body.prev, steps+1 {
		if body.pair != nil {
			body = body.pair
		}
		if body.prev.is("do") {
			return true
		}
	}
	return false
}

// separatesNothing reports whether a comma ends a list, or parts members, which a semicolon or a line break could too.
func (w *word) separatesNothing() bool {
	if w.next.Is(")]}") || strings.HasPrefix(w.next.text, ">") && !w.next.quoted {
		return !w.prev.Is(",[") // a hole in an array
	}
	member := w.next
	if member.is("readonly", "get", "set") && member.next.isName() || member.is("readonly") && member.next.Mark == '[' {
		member = member.next
	}
	return w.parent.Mark != '[' && (member.isName() || member.quoted || member.Mark == '[' || member.text != "" && isDigit(member.text[0])) && member.startsSignature()
}

// startsSignature reports whether a name or a bracket is followed, past any other brackets, by a colon.
func (w *word) startsSignature() bool {
	if w.opens() {
		w = w.pair
	}
	if w = w.next; w.Mark == '?' && w.follows(w.prev) {
		w = w.next
	}
	if w.opens() {
		w = w.pair.next
	}
	return w.Mark == ':'
}

func (w *word) noteScriptRole() {
	prev := w.prev
	if w.separated && (w.Is("([") && w.startsSignature() || w.Mark == '<') { // in a type, a line break parts these too
		w.separated = false
	}
	afterOperand := prev.endsOperand() && !w.separated
	if w.Is("([") && (prev.Mark == '}' && !prev.endsValue() || prev.is(">", ">>", ">>>")) { // only blanks tell a block's end, or a comparison
		afterOperand = w.follows(prev) && !w.separated
	}
	level, isInfix := scriptInfix(w.text)
	switch {
	case w.quoted && w.text[0] == '`' && afterOperand && prev.Mark != '}', w.Mark == '!' && afterOperand && w.follows(prev):
		w.role, w.level = postfix, postfixLevel
	case w.quoted, w.Is(")]}"), prev.is(".", "?.") && w.isName():
	case w.Is("([") && (afterOperand || prev.is("?.")):
		w.role, w.level = postfix, postfixLevel
	case w.Is("([{"):
		w.role = prefix
	case w.is("++", "--") && (w.next.StartsLine || w.next.separated || !w.next.isName() && w.next.Mark != '('):
		w.role, w.level = postfix, unaryLevel
		w.respell("a" + w.text)
	case isInfix && (afterOperand || !w.isName() && !w.Is("+-<*")):
		w.role, w.level = infix, level
	default:
		if level, isPrefix := scriptPrefix(w.text); isPrefix {
			w.role, w.level = prefix, level
		}
	}
}

// endsValue reports whether a brace surely closes an object or a function in an expression, and no block.
func (w *word) endsValue() bool {
	if w.pair == nil {
		return false
	}
	before := w.pair.prev
	if before.Mark == ')' && before.pair != nil {
		if before = before.pair.prev; !before.is("function") {
			before = before.prev
		}
		if !before.is("function") {
			return false
		}
		if before = before.prev; before.is("async") {
			before = before.prev
		}
	}
	return before.is("=", "return", "||", "??", "&&")
}

// continuesScript leaves out what only looks like an operator: the next member of a type, and the parts of a JSX tag.
func (w *word) continuesScript() bool {
	return w.operates() && (w.prev.Mark != '}' || w.prev.endsValue()) && !w.Is("<>") && !w.next.Is(">=") && (w.role == infix && !w.isName() || !w.startsSignature())
}

func scriptInfix(operator string) (level, bool) {
	switch operator {
	case ";", ":", "of":
		return statementLevel, true
	case "=>":
		return assignLevel, true
	case "?":
		return choiceLevel, true
	case "||", "??":
		return orLevel, true
	case "&&":
		return andLevel, true
	case "==", "!=", "===", "!==":
		return equalLevel, true
	case "<", ">", "<=", ">=", "in", "instanceof", "as", "satisfies", "extends":
		return compareLevel, true
	case "?.":
		return optionalLevel, true
	}
	return arithmeticLevel(operator)
}

func scriptPrefix(operator string) (level, bool) {
	switch operator {
	case "return", "throw", "case", "else", "default", "...":
		return statementLevel, true
	case "yield":
		return assignLevel, true
	case "!", "~", "+", "-", "++", "--", "<", "typeof", "keyof", "void", "delete", "await":
		return unaryLevel, true
	case "new":
		return postfixLevel, true
	}
	return 0, false
}

func (w *word) needlessInScript() bool {
	left, first, last, right := w.prev, w.next, w.pair.prev, w.pair.next
	switch inner := w.loosest(true); {
	case left.is("new"), first.is("new") && last.Mark != ')' && w.pair.leastBefore() >= optionalLevel: // they say what is constructed
		return false
	case first.Mark == '<' && last.Mark == '>', // JSX
		first.is("function", "class", "async") && last.Mark == '}' && inner > assignLevel,
		first.is("typeof") && right.Mark == '[' && inner == unaryLevel, // a type
		first.next.Mark == '(' && first.is("function"):
		return true
	case inner == commaLevel:
		bare := w.separated || left.text == "" || left.is("return", "{", "}") || left.Mark == '(' && left.prev.is("if", "while")
		return bare && w.pair.leastBefore() == statementLevel && right.Mark != ','
	case left.is(">", ">>", ">>>") && w.StartsLine, left.is("<") && w.follows(left) && right.is(">", ">>", ">>>", ","):
		return inner > statementLevel
	default:
		return w.needless(max(inner, assignLevel))
	}
}

// constructs reports whether a parenthesis holds the arguments of "new a.B".
func (w *word) constructs() bool {
	name := w.prev
	for steps := 0; steps < 8 && name.isName() && name.prev.Mark == '.'; steps++ {
		name = name.prev.prev
	}
	return name.isName() && name.prev.is("new")
}
