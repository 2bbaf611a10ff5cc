package sqlite

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// layout is what a CREATE TABLE statement says of how rows are stored.
type layout struct {
	// names are those of the stored columns, in order.
	names []string
	// alias is the INTEGER PRIMARY KEY, whose value is the row's id and not in the row.
	alias string
}

var token = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)--[^\n]*|/\*.*?\*/|'(?:[^']|'')*'|"(?:[^"]|"")*"|\x60[^\x60]*\x60|\[[^\]]*\]|[(),]|[^\s(),'"\x60\[/-]+`)
})

func parseLayout(statement string) (l layout) {
	var integers, key []string
	for _, d := range definitions(strings.ToLower(statement)) {
		has := func(word string) bool { return slices.Contains(d.words, word) }
		switch {
		case len(d.words) == 0:
		case slices.Contains([]string{"constraint", "primary", "unique", "check", "foreign"}, d.words[0]):
			if has("primary") {
				key = d.inner
			}
		case !has("as") || has("stored"): // a generated column is otherwise not in the row
			name := unquote(d.words[0])
			l.names = append(l.names, name)
			if len(d.words) > 1 && d.words[1] == "integer" {
				integers = append(integers, name)
			}
			if has("primary") {
				key = d.words[:1]
			}
		}
	}
	if len(key) > 0 && !slices.Contains(key, ",") && slices.Contains(integers, unquote(key[0])) {
		l.alias = unquote(key[0])
	}
	return l
}

// definition is a column or a constraint: its words, and apart from them those in its parentheses.
type definition struct{ words, inner []string }

func definitions(statement string) []definition {
	found, depth := make([]definition, 1), 0
	for _, word := range token().FindAllString(statement, -1) {
		switch last := &found[len(found)-1]; {
		case word == "(":
			depth++
		case word == ")":
			depth--
		case depth < 1, strings.HasPrefix(word, "--"), strings.HasPrefix(word, "/*"):
		case depth > 1:
			last.inner = append(last.inner, word)
		case word == ",":
			found = append(found, definition{})
		default:
			last.words = append(last.words, word)
		}
	}
	return found
}

func unquote(name string) string { return strings.Trim(name, "'\"`[]") }
