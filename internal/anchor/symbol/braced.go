package symbol

import (
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor/lex"
)

// A body says how the statements between two brackets are read.
type body int

const (
	topLevel body = iota
	members       // of a class: a name needs no keyword
	items         // members with commas between them: of an enum, an object or a JSON file
	goGroup       // const ( … )
	code          // of a function: only functions and classes count
)

// reader finds the definitions of a language that has braces.
type reader struct {
	kind   string
	text   string
	tokens []lex.Token
	// pairs has, for an opening bracket, the index of the one that closes it, and for any other token its own.
	pairs []int
	lines lineCounter
	all   []Definition
}

func braced(text string, syntax lex.Syntax) []Definition {
	r := reader{kind: syntax.Kind, text: text, tokens: syntax.Tokens(text), lines: lineCounter{text: text}}
	r.pairs = make([]int, len(r.tokens))
	var open []int
	for i, t := range r.tokens {
		if r.pairs[i] = i; t.InString {
			r.tokens[i].Mark = 0
			continue
		}
		for tries := 0; t.Mark == '}' && tries < 4 && len(open) > 0 && r.tokens[open[len(open)-1]].Mark != '{'; tries++ {
			open = open[:len(open)-1] // as a bracket in JSX text is left
		}
		if last := len(open) - 1; t.Is("([{") {
			open = append(open, i)
		} else if kind := strings.IndexByte(")]}", t.Mark); kind >= 0 && last >= 0 && r.tokens[open[last]].Mark == "([{"[kind] {
			r.pairs[open[last]], open = i, open[:last]
		}
	}
	if strings.HasPrefix(r.kind, "json") && len(r.tokens) > 0 {
		r.read(1, r.pairs[0], "", items, 0)
	} else {
		r.read(0, len(r.tokens), "", topLevel, 0)
	}
	return r.all
}

// word returns a token's text, or "" for an index that has none and for the later lines of a string.
func (r *reader) word(i int) string {
	if i < 0 || i >= len(r.tokens) || r.tokens[i].InString {
		return ""
	}
	return r.text[r.tokens[i].Start:r.tokens[i].End]
}

func (r *reader) is(i int, words ...string) bool { return slices.Contains(words, r.word(i)) }

// read adds the definitions among the statements from one token up to another.
func (r *reader) read(from, to int, outer string, in body, depth int) {
	for from < to && depth < maxNesting {
		head := r.afterDecorators(from, to)
		end := r.statementEnd(head, to, in)
		d := r.declared(head, end, in)
		inner := outer
		for _, name := range d.names {
			if inner = qualified(outer, name); !d.extends {
				r.all, _ = joined(r.all, Definition{inner, r.lines.at(r.tokens[from].Start), r.lines.at(r.tokens[end-1].End)})
			}
		}
		if d.opens >= 0 {
			r.read(d.opens+1, r.pairs[d.opens], inner, d.holds, depth+1)
		}
		from = end
	}
}

// afterDecorators passes over @a.b(…), #[…] and C#'s […], but never over the last token.
func (r *reader) afterDecorators(from, to int) int {
	for {
		next := from
		switch {
		case r.is(from, "@") && !r.is(from+1, "interface"):
			for next = from + 2; r.is(next, ".", ":") && !r.tokens[next].StartsLine; {
				next += 2
			}
			if r.is(next, "(") {
				next = r.pairs[next] + 1
			}
		case r.is(from, "#") && r.is(from+1, "["):
			next = r.pairs[from+1] + 1
		case r.is(from, "[") && r.kind == "cs":
			next = r.pairs[from] + 1
		}
		if next == from || next >= to {
			return from
		}
		from = next
	}
}

// statementEnd returns the index after a statement: after its semicolon, or where a line ends that nothing carries on.
func (r *reader) statementEnd(from, to int, in body) int {
	types, bounded := 0, false // how many < are open, and whether a where clause is
	for i := from; i < to; i = r.pairs[i] + 1 {
		if i > from && r.tokens[i].StartsLine && !r.carriesOn(from, i) && (types == 0 && !bounded || r.is(i-1, "}") && !r.is(i, ">")) {
			return i
		}
		switch tight := i > from && r.tokens[i-1].End == r.tokens[i].Start; {
		case r.is(i, "<") && r.kind != "go" && !r.is(i+1, "<", "=") && !r.is(i-1, "<") && (tight || r.is(i-1, "=", ">", "async", "template", "fun")):
			types++
		case r.is(i, ">") && !r.is(i-1, "=", "-"):
			types = max(0, types-1)
		case r.is(i, "where"):
			bounded = true
		case r.is(i, ";"), r.is(i, ",") && in == items && types == 0:
			return i + 1
		}
	}
	return to
}

// carriesOn reports whether the token that starts a line belongs to the statement above it.
func (r *reader) carriesOn(from, i int) bool {
	last := r.tokens[i-1]
	switch {
	case strings.Contains(r.text[last.End:r.tokens[i].Start], "\\\n"), r.tokens[i].InString:
		return true
	case r.is(from, "#") && !r.is(from+1, "["): // the preprocessor's
		return false
	case r.kind == "go":
		return last.Is("=,.+-*/|&") || r.is(i-1, "&&")
	case last.Mark == '>':
		return r.is(i-2, "=", "-") || r.is(from, "template") || r.is(i, "(", "{", "=", "|", "&", "?", ":", "where", "extends", "implements")
	case last.Mark == ':' && r.is(from, "public", "private", "protected") && i == from+2:
		return false
	case last.Is("=,.+-*/|&?:") || r.is(i-1, "&&", "extends", "implements"), r.tokens[i].Is(".?:|&=+-{"):
		return true
	case i == from+1 || i == from+2 && r.is(from, "static"): // a C function's type, on a line of its own
		return r.is(i+1, "(") && slices.Contains([]string{"c", "h", "cc", "cpp"}, r.kind)
	}
	return r.is(i, "&&", "extends", "implements", "where", "throws", "else", "catch", "finally") && !r.is(i+1, "(", ":", "=", "<")
}
