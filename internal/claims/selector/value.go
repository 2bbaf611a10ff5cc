package selector

import (
	"path"
	"strings"
	"unicode"
)

// grammar has the names that Hibi's parser gives a language and its literals.
type grammar struct{ language, integer, text string }

func grammarOf(file string) (grammar, bool) {
	switch path.Ext(file) {
	case ".go":
		return grammar{"go", "int_literal", "interpreted_string_literal"}, true
	case ".ts":
		return grammar{"typescript", "number", "string"}, true
	case ".py":
		return grammar{"python", "integer", "string"}, true
	case ".rs":
		return grammar{"rust", "integer_literal", "string_literal"}, true
	case ".java":
		return grammar{"java", "decimal_integer_literal", "string_literal"}, true
	}
	return grammar{}, false
}

// valueOf returns the selector by which Hibi notices a changed literal; we compare every token.
// Without a parser the literal is certain only where a line assigns it to a name, and the span holds both.
func valueOf(file, text string, start, end int) (Selector, bool) {
	g, known := grammarOf(file)
	lead := text[strings.LastIndexByte(text[:start], '\n')+1 : start]
	trail, _, _ := strings.Cut(text[end:], "\n")
	name, literal, assigns := strings.Cut(text[start:end], "=")
	if !known || !assigns || !onlyNames(lead+name) || strings.Trim(trail, "; \t\r") != "" {
		return Selector{}, false
	}
	value := Selector{Kind: valueKind, Language: g.language, Value: strings.Trim(literal, "; ")}
	inner := strings.TrimSuffix(strings.TrimPrefix(value.Value, `"`), `"`)
	switch {
	case value.Value != "" && strings.Trim(value.Value, "0123456789") == "" && (value.Value[0] != '0' || value.Value == "0"):
		value.NodeKind = g.integer
	case len(inner) == len(value.Value)-2 && !strings.ContainsAny(inner, "\"\\\n"):
		value.NodeKind = g.text
	}
	return value, value.NodeKind != ""
}

func onlyNames(text string) bool {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t:&", r) })
	for _, word := range words {
		if unicode.IsDigit(rune(word[0])) || strings.ContainsFunc(word, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			return false
		}
	}
	return len(words) > 0
}
