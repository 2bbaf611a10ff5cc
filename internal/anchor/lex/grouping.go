package lex

// A role is what a word does in an expression.
type role uint8

const (
	operand role = iota
	prefix       // or a bracket that groups, or starts a literal
	infix
	postfix // or a bracket that calls or indexes
)

// A level is how tightly an operator binds. Python and JavaScript share one scale, and differ in where they put comparisons.
type level uint8

const (
	generatorLevel level = iota
	commaLevel
	statementLevel // a keyword that takes any one expression
	assignLevel
	choiceLevel
	orLevel
	andLevel
	notLevel
	pythonCompareLevel
	bitOrLevel
	xorLevel
	bitAndLevel
	equalLevel
	compareLevel
	shiftLevel
	addLevel
	multiplyLevel
	pythonSignLevel
	powerLevel
	unaryLevel
	optionalLevel // a?.b, whose parentheses end what it skips
	postfixLevel
	atomLevel
)

// arithmeticLevel knows the infix operators that both languages have.
func arithmeticLevel(operator string) (level, bool) {
	switch operator {
	case ",":
		return commaLevel, true
	case "=", "+=", "-=", "*=", "/=", "%=", "**=", "//=", "@=", "<<=", ">>=", ">>>=", "&=", "|=", "^=", "&&=", "||=", "??=":
		return assignLevel, true
	case "|":
		return bitOrLevel, true
	case "^":
		return xorLevel, true
	case "&":
		return bitAndLevel, true
	case "<<", ">>", ">>>":
		return shiftLevel, true
	case "+", "-":
		return addLevel, true
	case "*", "/", "//", "%":
		return multiplyLevel, true
	case "**":
		return powerLevel, true
	case ".":
		return postfixLevel, true
	}
	return 0, false
}

// endsOperand reports whether an infix operator may follow w.
func (w *word) endsOperand() bool {
	return w.text != "" && (w.role == operand || w.role == postfix) && !w.Is("([{")
}

// groups reports whether w is a parenthesis that is no call's, and holds something.
func (w *word) groups() bool {
	return w.Mark == '(' && w.pair != nil && w.role == prefix && w.next != w.pair
}

// loosest returns the level of the operator that binds least among those directly inside a bracket.
// It passes over what stands in a list of types, such as <A, B>.
func (w *word) loosest(generics bool) level {
	loosest, inTypes, open := atomLevel, atomLevel, 0
	for in := range w.inside {
		level := atomLevel
		if in.role != operand && !in.opens() {
			level = in.level
		}
		switch {
		case generics && in.Mark == '<' && (in.follows(in.prev) || in.role == prefix):
			open, inTypes = open+1, min(inTypes, level)
		case open > 0 && in.is(">", ">>", ">>>"):
			if open = max(0, open-len(in.text)); open == 0 {
				inTypes = atomLevel
			}
		case open > 0:
			inTypes = min(inTypes, level)
		default:
			loosest = min(loosest, level)
		}
	}
	return min(loosest, inTypes)
}

// needless reports whether an expression of some level would be read the same without the parentheses around it.
func (w *word) needless(inner level) bool {
	return inner >= w.leastAfter() && inner >= w.pair.leastBefore()
}

// leastAfter is the loosest expression that can stand, whole, at the start of a group.
func (w *word) leastAfter() level {
	left := w.prev
	switch {
	case left.text == "", w.separated, w.Depth > 0, left.Is("([{"), left.endsOperand(), left.is("as", "satisfies"):
		return statementLevel
	case left.level <= choiceLevel:
		return min(max(left.level, statementLevel), assignLevel)
	case left.role == prefix, left.level == powerLevel, left.level == orLevel && !left.is("??"), left.level == andLevel:
		return left.level
	}
	return left.level + 1
}

// leastBefore is the loosest expression that can stand, whole, before what follows a closing parenthesis.
func (w *word) leastBefore() level {
	right := w.next
	switch {
	case right.separated, right.Depth > 0, right.role == operand, right.role == prefix, right.level <= statementLevel:
		return statementLevel
	case right.level == assignLevel, right.level == choiceLevel, right.level == powerLevel, right.level == pythonCompareLevel:
		return right.level + 1
	}
	return right.level
}
