package ledger

import (
	"bytes"
	"errors"
	"iter"
	"strings"

	"github.com/goccy/go-json"
)

// Reasons for which a line is no record.
var (
	errMergeMarker = errors.New("a merge conflict marker")
	errNotObject   = errors.New("not a JSON object")
	errNotJSON     = errors.New("not one whole JSON object")
	errArray       = errors.New("a JSON array, where each record needs a line of its own")
	errLoneCR      = errors.New("several lines that end in CR, where LF is needed")
	errTooLong     = errors.New("longer than 1 MiB")
)

// objectOn returns the JSON object that is the whole of a line.
func objectOn(line []byte) (value, error) {
	switch line = trimLine(line); {
	case bytes.HasPrefix(line, []byte("{")) && json.Valid(line):
		return value(line), nil
	case bytes.Contains(line, []byte("}\r{")):
		return "", errLoneCR
	case bytes.HasPrefix(line, []byte("{")):
		return "", errNotJSON
	case bytes.HasPrefix(line, []byte("[{")) || string(line) == "[":
		return "", errArray
	case len(line) >= 7 && strings.IndexByte("<=>|", line[0]) >= 0 && bytes.Count(line[:7], line[:1]) == 7:
		return "", errMergeMarker
	}
	return "", errNotObject
}

// trimLine also drops the byte-order mark that joining two files leaves inside one.
func trimLine(line []byte) []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
}

// The walk below only finds where the parts of valid JSON end, and allocates nothing.
// Decoding each line into a struct takes several times as long, which a start cannot spare.

// members gives an object's keys, in lower case, with their values.
func (v value) members() iter.Seq2[string, value] {
	return func(yield func(string, value) bool) {
		if !v.opens('{') {
			return
		}
		for key, rest := v[1:].cut(); key != ""; key, rest = rest.cut() {
			var field value
			if field, rest = rest.cut(); !yield(key.key(), field) {
				return
			}
		}
	}
}

// key is the text in lower case, which it nearly always is already.
func (v value) key() string {
	inner := string(v[1 : len(v)-1])
	for i := range len(inner) {
		if inner[i] < '_' || inner[i] > 'z' {
			return strings.ToLower(v.text())
		}
	}
	return inner
}

// items gives an array's values, and anything else as an array of one.
func (v value) items() iter.Seq[value] {
	return func(yield func(value) bool) {
		if !v.opens('[') {
			yield(v)
			return
		}
		for item, rest := v[1:].cut(); item != "" && yield(item); {
			item, rest = rest.cut()
		}
	}
}

func (v value) opens(mark byte) bool { return v != "" && v[0] == mark }

// cut returns the next value inside an object or an array, or none at its end.
func (v value) cut() (next, rest value) {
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

func (v value) endOfString(start int) int {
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

func (v value) endOfBrackets() int {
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
