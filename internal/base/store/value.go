package store

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-json"
	"github.com/goccy/go-json/jsontext"
)

// Value is valid JSON as it was written, or empty. Its methods walk it in place.
//
// It is for what a hook reads. The decoder compiles each struct at its first use, for up to
// 0.3 ms, which a process that lives 4 ms never earns back. Everything else uses ReadJSON.
type Value string

// ParseValue returns text as a Value, if it is valid JSON.
func ParseValue(text []byte) (Value, bool) {
	if !json.Valid(text) {
		return "", false
	}
	return Value(bytes.TrimSpace(text)), true
}

// Quote returns text as a JSON string, with any bytes that are not UTF-8 replaced.
func Quote(text string) Value { return Value(appendQuoted(nil, text)) }

func appendQuoted(to []byte, text string) []byte {
	to, _ = jsontext.AppendQuote(slices.Grow(to, len(text)+len(text)/16+2), text) // the error only tells of the replacement
	return to
}

// IsObject reports whether v is an object.
func (v Value) IsObject() bool { return strings.HasPrefix(string(v), "{") }

// IsArray reports whether v is an array.
func (v Value) IsArray() bool { return strings.HasPrefix(string(v), "[") }

// IsString reports whether v is a string.
func (v Value) IsString() bool { return strings.HasPrefix(string(v), `"`) }

// Text is empty unless v is a string.
func (v Value) Text() string {
	if !v.IsString() {
		return ""
	}
	if inner := string(v[1 : len(v)-1]); strings.IndexByte(inner, '\\') < 0 && utf8.ValidString(inner) {
		return inner
	}
	text, _ := jsontext.AppendUnquote(nil, string(v)) // as in appendQuoted
	return string(text)
}

// Texts returns the strings in an array that are not empty, or one string as a list of one.
func (v Value) Texts() []string {
	var texts []string
	for item := range v.Items() {
		if text := item.Text(); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// Get returns the value of an object's key, or the empty Value. Of a repeated key the last counts.
func (v Value) Get(key string) (found Value) {
	for name, member := range v.Members() {
		if name == key {
			found = member
		}
	}
	return found
}

// Members gives an object's keys with their values, and nothing for anything else.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if !v.IsObject() {
			return
		}
		for key, rest := v[1:].cut(); key != ""; key, rest = rest.cut() {
			var member Value
			if member, rest = rest.cut(); !yield(key.Text(), member) {
				return
			}
		}
	}
}

// Items gives an array's values, and any other value as an array of one.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if !v.IsArray() {
			yield(v)
			return
		}
		for item, rest := v[1:].cut(); item != "" && yield(item); {
			item, rest = rest.cut()
		}
	}
}

// MapStrings returns v with each string in it, at any depth and keys too, put through change.
func (v Value) MapStrings(change func(string) string) Value {
	var changed strings.Builder
	for start := strings.IndexByte(string(v), '"'); start >= 0; start = strings.IndexByte(string(v), '"') {
		end := v.endOfString(start)
		changed.WriteString(string(v[:start] + Quote(change(v[start:end].Text()))))
		v = v[end:]
	}
	return Value(changed.String()) + v
}

// cut returns the next value inside an object or an array, or none at its end.
func (v Value) cut() (next, rest Value) {
	for v[0] <= ' ' || v[0] == ',' || v[0] == ':' {
		v = v[1:]
	}
	end := 0
	switch v[0] {
	case '"':
		end = v.endOfString(0)
	case '{', '[':
		end = v.endOfBrackets()
	default:
		for v[end] > ' ' && v[end] != ',' && v[end] != '}' && v[end] != ']' {
			end++
		}
	}
	return v[:end], v[end:]
}

func (v Value) endOfString(start int) int {
	for end := start + 1; ; {
		end += strings.IndexByte(string(v[end:]), '"') + 1
		backslashes := 0
		for v[end-2-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return end
		}
	}
}

func (v Value) endOfBrackets() int {
	for i, depth := 0, 0; ; i++ {
		switch v[i] {
		case '"':
			i = v.endOfString(i) - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
}
