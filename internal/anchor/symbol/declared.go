package symbol

import (
	"slices"
	"strings"
	"unicode"
)

// A declaration is what one statement defines.
type declaration struct {
	names []string
	// extends says that it only adds members to a type that is defined elsewhere, as Rust's impl does.
	extends bool
	// opens is the index of the bracket that holds its members, or -1.
	opens int
	holds body
}

func (r *reader) isName(i int) bool {
	word := r.word(i)
	return word != "" && (word[0] == '_' || word[0] >= 0x80 || unicode.IsLetter(rune(word[0])))
}

// name takes in the $ or # that a name starts with.
func (r *reader) name(i int) string {
	if r.is(i-1, "$") && r.tokens[i-1].End == r.tokens[i].Start && r.kind != "php" {
		return "$" + r.word(i)
	}
	return strings.Trim(r.word(i), `"'`)
}

// find returns the index of the first, or the last, of some words outside any bracket, or -1.
func (r *reader) find(from, to int, last bool, words ...string) int {
	found := -1
	for i := from; i < to && (last || found < 0); i = r.pairs[i] + 1 {
		if r.is(i, words...) {
			found = i
		}
	}
	return found
}

func (r *reader) declared(from, to int, in body) declaration {
	if r.kind == "go" {
		return r.declaredInGo(from, to, in)
	}
	d := declaration{opens: r.find(from, to, true, "{"), holds: code}
	keyword, at := r.header(from, to)
	switch keyword {
	case "class", "interface", "trait", "object", "protocol", "record", "service", "message", "contract":
		d.holds = members
	case "impl", "extension":
		d.holds, d.extends = members, true
	case "namespace", "module", "mod":
		d.holds = topLevel
	case "enum", "struct", "union", "type":
		if d.holds = members; keyword == "enum" || r.kind == "rs" {
			d.holds = items
		}
	case "import", "use", "using", "package", "return", "if", "for", "while", "switch":
		return declaration{opens: -1}
	default:
		if d.opens >= 0 && r.is(d.opens-1, "=", ":") {
			d.holds = items
		}
	}
	function := slices.Contains([]string{"function", "fn", "fun", "func", "class"}, keyword)
	typed := at > from && r.isName(from) && !r.is(at-1, ".", "await", "new", "default") || r.is(at+1, "(") && r.is(r.pairs[at+1]+1, "{")
	if at >= 0 && (function || in != code && (keyword != "" || in != topLevel || typed || r.is(at-1, "."))) {
		d.names = []string{r.name(at)}
		if r.is(at-1, ":") && r.is(at-2, ":") { // a C++ method, outside its class
			d.names[0] = qualified(r.word(at-3), d.names[0])
		}
	}
	if at >= 0 && r.is(at-1, ".") && r.find(from, to, false, "=") != at+1 { // a call, and no module.exports.a = …
		d.names = nil
	}
	return d
}

// header returns a statement's last declaring keyword, if any, and the index of the name that it declares, or -1.
func (r *reader) header(from, to int) (keyword string, at int) {
	at = -1
	for i, types := from, 0; i < to; i = r.pairs[i] + 1 {
		switch word := r.word(i); {
		case word == "<":
			types++
		case word == ">" && !r.is(i-1, "-", "="):
			types--
		case types > 0, word == "(" && r.is(i-1, "pub"), word == ":" && (r.is(i+1, ":") || r.is(i-1, ":")):
		case word == "for" && keyword == "impl":
			at = -1
		case r.is(i, "(", "{", "=", ":", ";", ",", "extends", "implements", "where") && i > from:
			return keyword, at
		case isKeyword(word) && !r.is(i+1, "(", ":", "=", "?", ";", ",") && (word == "impl" || !r.is(i+1, "<") || word == "fun") || i == from && r.is(i, "if", "for", "while", "switch"):
			keyword, at = word, -1
		case word == "define" && r.is(i-1, "#"):
			return word, i + 1
		case r.isName(i) && (keyword == "" || at < 0 || r.isName(i-1) || r.is(i-1, "*", "&", ":", ">", "]", ".")):
			if at >= 0 && r.is(i+1, "(", "=") && slices.Contains([]string{"struct", "enum", "union"}, keyword) { // C's way to name a type
				keyword = "const"
			}
			at = i
		case i == from && r.is(i+1, ":") && strings.ContainsAny(word, `"'`):
			at = i
		}
	}
	return keyword, at
}

func isKeyword(word string) bool {
	switch word {
	case "class", "interface", "trait", "object", "protocol", "record", "service", "message", "contract", "impl", "extension",
		"namespace", "module", "mod", "enum", "struct", "union", "type", "function", "fn", "fun", "func", "def", "macro_rules",
		"const", "let", "var", "val", "import", "use", "using", "package", "return":
		return true
	}
	return false
}

func (r *reader) declaredInGo(from, to int, in body) declaration {
	d := declaration{opens: -1}
	switch keyword := r.word(from); {
	case in != topLevel:
	case keyword == "func" && r.is(from+1, "("):
		closer := r.pairs[from+1]
		receiver := closer - 1
		if types := r.find(from+2, closer, false, "["); types >= 0 {
			receiver = types - 1
		}
		d.names = []string{qualified(r.word(receiver), r.word(closer+1))}
		return d
	case !r.is(from, "func", "type", "const", "var"):
		return d
	case r.is(from+1, "("):
		d.opens, d.holds = from+1, goGroup
		return d
	default:
		from++
	}
	for i := from; i < to && r.isName(i) && (i == from || r.is(i-1, ",")); i += 2 {
		d.names = append(d.names, r.word(i))
	}
	if opens := r.find(from, to, false, "{"); r.is(opens-1, "struct", "interface") && !r.is(from-1, "func") {
		d.opens, d.holds = opens, members
	}
	return d
}
