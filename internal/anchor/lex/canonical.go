package lex

import (
	"slices"
	"strings"
)

// A dialect is a family of files whose formatters do more than move blanks.
type dialect uint8

const (
	noDialect dialect = iota
	python
	script // JavaScript and TypeScript
	golang
	rust
	jsonData
	tomlData
	yamlData
	styleSheet
	component // of Vue or Svelte
	shell
	markdown
)

func dialectOf(kind string) dialect {
	switch kind {
	case "py", "pyi", "pyw", "python", "bzl", "bazel", "star":
		return python
	case "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "node":
		return script
	case "go":
		return golang
	case "rs":
		return rust
	case "json", "jsonc", "json5":
		return jsonData
	case "toml":
		return tomlData
	case "vue", "svelte":
		return component
	case "sh", "bash", "zsh", "ksh", "dash", "fish":
		return shell
	case "yaml", "yml":
		return yamlData
	case "css", "scss", "less":
		return styleSheet
	case "md", "markdown", "mdx":
		return markdown
	}
	return noDialect
}

// A word is a token, or an operator, a number or a string of several, while a dialect's rules work on it.
type word struct {
	Token
	// text is as written. It is empty for the two words that stand before and after all others.
	text       string
	prev, next *word
	// pair is a bracket's other half, and parent the innermost bracket that is open around the word.
	pair, parent *word
	// more holds the further lines of a string.
	more []Token
	// separated says that a semicolon was dropped before it.
	separated bool
	dropped   bool
	role      role
	level     level
}

// words is a text as a list, from which a word can be dropped at no cost.
type words struct {
	Syntax
	source string
	head   *word // ends the list too
}

// canonical gives the same tokens for all the ways in which formatters write one text.
func (s Syntax) canonical(text string, tokens []Token) []Token {
	if s.dialect == markdown {
		return canonicalMarkdown(text, tokens)
	}
	list := s.wordsOf(text, tokens)
	list.pairBrackets()
	switch s.dialect {
	case python:
		list.canonicalPython()
	case script:
		list.canonicalScript()
	case golang:
		list.canonicalGo()
	case rust:
		list.canonicalRust()
	case yamlData:
		list.canonicalYAML()
	case styleSheet:
		list.canonicalStyle()
	case shell:
		list.canonicalShell()
	default:
		list.canonicalData()
	}
	return list.tokens(tokens[:0])
}

func (s Syntax) wordsOf(text string, tokens []Token) words {
	all := make([]word, 1, len(tokens)+1)
	list := words{s, text, &all[0]}
	last := list.head
	for _, t := range tokens {
		if last != list.head && t.Start < last.End {
			last.End = max(last.End, t.End)
			continue
		}
		all = append(all, word{Token: t, text: text[t.Start:t.End], prev: last, parent: list.head})
		last.next = &all[len(all)-1]
		if last = last.next; t.literal && s.dialect == script {
			last.text = "\x00" // no rule may take it for code
		} else if !t.quoted {
			list.widen(last)
		}
	}
	last.next, list.head.prev, list.head.parent = list.head, last, list.head
	return list
}

// widen makes a word of the whole number or operator that a token starts.
func (l words) widen(w *word) {
	rest := l.source[w.Start:]
	if l.dialect != python && l.dialect != script && l.dialect != rust && l.dialect != golang {
		return
	}
	length, spelling := operatorLength(rest, l.dialect), ""
	if l.dialect != rust && (isDigit(rest[0]) || !w.follows(w.prev) || !w.prev.isName() && !w.prev.Is(")]")) {
		if n := numberLength(rest); n > 0 {
			length, spelling = n, l.dialect.number(rest[:n])
		}
	}
	if length > len(w.text) {
		w.text, w.End, w.Mark = rest[:length], w.Start+int32(length), 0
		w.Hash = hashOf(w.text)
	}
	if spelling != "" {
		w.respell(spelling)
	}
}

// operatorLength measures the operator of several marks that text starts with, or is 0.
func operatorLength(text string, d dialect) int {
	if len(text) < 2 || strings.IndexByte("=<>*/&|?.", text[1]) < 0 || strings.IndexByte("=<>!+-*/%&|^?.:@", text[0]) < 0 {
		return 0
	}
	operators := "=> || "
	switch d {
	case python:
		operators = "**= //= >>= <<= ... ** // >> << <= >= == != -> := += -= *= /= %= &= |= ^= @= "
	case script:
		operators = ">>>= === !== **= <<= >>= >>> &&= ||= ??= ... => == != <= >= ** << >> || ?? ?. += -= *= /= %= &= |= ^= "
	}
	for operator := range strings.FieldsSeq(operators) {
		if strings.HasPrefix(text, operator) {
			return len(operator)
		}
	}
	return 0
}

// pairBrackets lets a brace close what was left open inside it, as a bracket in JSX text may be.
func (l words) pairBrackets() {
	open := l.head
	for w := range l.all {
		if w.Mark == '}' {
			for tries := 0; tries < 4 && open.Is("(["); tries++ {
				open = open.parent
			}
		}
		if i := strings.IndexByte(")]}", w.Mark); i >= 0 && open.Mark == "([{"[i] {
			w.pair, open.pair, open = open, w, open.parent
		}
		if w.parent = open; w.Is("([{") {
			open = w
		}
	}
}

// all yields each word in turn. Any may be dropped on the way.
func (l words) all(yield func(*word) bool) {
	for w := l.head.next; w != l.head; w = w.next {
		if !w.dropped && !yield(w) {
			return
		}
	}
}

// inside yields the words between an opening bracket and its pair, and of those in other brackets only the opener.
func (w *word) inside(yield func(*word) bool) {
	for in := w.next; in != w.pair && in.text != "" && yield(in); in = in.next {
		if in.opens() {
			in = in.pair
		}
	}
}

func (w *word) opens() bool { return w.pair != nil && w.Is("([{") }

// holds counts the words directly inside a bracket that have some text.
func (w *word) holds(text string) (n int) {
	for in := range w.inside {
		if in.text == text {
			n++
		}
	}
	return n
}

// is reports whether a word is one of some texts.
func (w *word) is(texts ...string) bool {
	return slices.Contains(texts, w.text)
}

func (w *word) isName() bool {
	return w.text != "" && !w.quoted && !isDigit(w.text[0]) && (w.text[0] >= 0x80 || strings.IndexByte(wordBytes+"$", w.text[0]) >= 0)
}

// follows reports whether no blank stands between another word and w.
func (w *word) follows(before *word) bool {
	return before.text != "" && w.text != "" && before.End == w.Start
}

func (w *word) respell(spelling string) { w.Hash = hashOf(spelling) }

// join makes a word another than it would be if it stood apart from the one before it.
func (w *word) join() { w.Hash = ^w.Hash }

// drop gives a word's place in the text to the neighbour on its line, or a closing mark's to the word before it.
func (w *word) drop() {
	if w.Is(")]},") || !w.StartsLine && (w.Mark == ';' || w.next.StartsLine) {
		w.prev.End = w.End
	} else {
		w.next.Start = w.Start
	}
	if w.next.StartsLine = w.next.StartsLine || w.StartsLine; w.next.Depth == 0 {
		w.next.Column, w.next.Depth = w.Column, w.Depth
	}
	w.next.separated = w.next.separated || w.separated || w.Mark == ';'
	w.prev.next, w.next.prev, w.dropped = w.next, w.prev, true
}

// unwrap drops a bracket and its pair.
func (w *word) unwrap() {
	w.pair.drop()
	w.drop()
}

// tokens splits again what starts with ">", which may be the ends of two lists of types.
func (l words) tokens(into []Token) []Token {
	for w := range l.all {
		t, rest := w.Token, ""
		if l.dialect == script && w.text[0] == '>' && len(w.text) > 1 && !w.quoted {
			t.Hash, t.Mark, rest = hashOf(">"), '>', w.text[1:]
		}
		into = append(into, t)
		for i := range len(rest) {
			into = append(into, Token{Hash: hashOf(rest[i : i+1]), Start: t.Start, End: t.End, Mark: rest[i]})
		}
		if len(w.more) > 0 {
			into[len(into)-1].End = w.more[0].End
			into = append(into, w.more[1:]...)
			into[len(into)-1].End = w.End
		}
	}
	return into
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}
