package store

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/goccy/go-json"
)

// Fields ties the keys of a JSON object to variables, as tags do for a struct, but with nothing
// to compile (see Value). A variable is a Fields, or a pointer to a string, bool, int, uint64,
// []string, time.Time, Value or a type with JSON methods of its own.
type Fields map[string]any

// Decode sets the variables whose keys object has. A value of the wrong
// type spoils no other: its variable stays as it was, and the error names it.
func (f Fields) Decode(object Value) (err error) {
	for key, value := range object.Members() {
		if variable, known := f[key]; known && value != "null" && !decodeField(variable, value) {
			err = cmp.Or(err, fmt.Errorf("%q has a value of the wrong type", key))
		}
	}
	return err
}

func decodeField(variable any, value Value) bool {
	switch v := variable.(type) {
	case *Value:
		return assign(v, value, true)
	case *string:
		return assign(v, value.Text(), value.IsString())
	case *[]string:
		return assign(v, value.Texts(), value.IsArray())
	case *bool:
		return assign(v, value == "true", value == "true" || value == "false")
	case *int:
		n, err := strconv.Atoi(string(value))
		return assign(v, n, err == nil)
	case *uint64:
		n, err := strconv.ParseUint(string(value), 10, 64)
		return assign(v, n, err == nil)
	case *time.Time:
		t, ok := ParseTime(value.Text())
		return assign(v, t, ok)
	case Fields:
		return value.IsObject() && v.Decode(value) == nil
	}
	return variable.(json.Unmarshaler).UnmarshalJSON([]byte(value)) == nil
}

func assign[T any](variable *T, value T, ok bool) bool {
	if ok {
		*variable = value
	}
	return ok
}

// Encode returns an object of the variables that are not zero or empty, in the order of their keys.
func (f Fields) Encode() Value { return Value(f.appendTo(make([]byte, 0, 512))) }

func (f Fields) appendTo(text []byte) []byte {
	text = append(text, '{')
	empty := len(text)
	for _, key := range slices.Sorted(maps.Keys(f)) {
		before := len(text)
		if before > empty {
			text = append(text, ',')
		}
		text = append(appendQuoted(text, key), ':')
		valueAt := len(text)
		if text = appendField(text, f[key]); isZero(f[key], text[valueAt:]) {
			text = text[:before]
		}
	}
	return append(text, '}')
}

// isZero is false for a Value that is not empty, so one can give an explicit false.
func isZero(variable any, encoded []byte) bool {
	switch string(encoded) {
	case `""`, "0", "false", "[]", "{}":
		_, asWritten := variable.(*Value)
		return !asWritten
	}
	return len(encoded) == 0
}

func appendField(text []byte, variable any) []byte {
	switch v := variable.(type) {
	case *Value:
		return append(text, *v...)
	case *string:
		return appendQuoted(text, *v)
	case *[]string:
		return append(text, Array(*v, Quote)...)
	case *bool:
		return strconv.AppendBool(text, *v)
	case *int:
		return strconv.AppendInt(text, int64(*v), 10)
	case *uint64:
		return strconv.AppendUint(text, *v, 10)
	case *time.Time:
		if v.IsZero() {
			return text
		}
		return appendQuoted(text, FormatTime(*v))
	case Fields:
		return v.appendTo(text)
	}
	own, _ := variable.(json.Marshaler).MarshalJSON() // without a value the key is left out
	return append(text, own...)
}

// Array returns items as a JSON array.
func Array[T any](items []T, encode func(T) Value) Value {
	encoded := make([]string, len(items))
	for i, item := range items {
		encoded[i] = string(encode(item))
	}
	return Value("[" + strings.Join(encoded, ",") + "]")
}
