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
func (f Fields) Encode() Value {
	var members []string
	for _, key := range slices.Sorted(maps.Keys(f)) {
		value := encodeField(f[key])
		if _, asWritten := f[key].(*Value); value != "" && (asWritten || !isZero(value)) {
			members = append(members, string(Quote(key)+":"+value))
		}
	}
	return Value("{" + strings.Join(members, ",") + "}")
}

func isZero(v Value) bool { return v == `""` || v == "0" || v == "false" || v == "[]" || v == "{}" }

func encodeField(variable any) Value {
	switch v := variable.(type) {
	case *Value:
		return *v
	case *string:
		return Quote(*v)
	case *[]string:
		return Array(*v, Quote)
	case *bool:
		return Value(strconv.FormatBool(*v))
	case *int:
		return Value(strconv.Itoa(*v))
	case *uint64:
		return Value(strconv.FormatUint(*v, 10))
	case *time.Time:
		if v.IsZero() {
			return ""
		}
		return Quote(FormatTime(*v))
	case Fields:
		return v.Encode()
	}
	text, _ := variable.(json.Marshaler).MarshalJSON() // without a value the key is left out
	return Value(text)
}

// Array returns items as a JSON array.
func Array[T any](items []T, encode func(T) Value) Value {
	encoded := make([]string, len(items))
	for i, item := range items {
		encoded[i] = string(encode(item))
	}
	return Value("[" + strings.Join(encoded, ",") + "]")
}
