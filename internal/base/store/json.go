package store

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/goccy/go-json"
)

// ReadJSON decodes a JSON file into value. A syntax error names its line.
func ReadJSON(path string, limit int64, value any) error {
	raw, err := ReadFile(path, limit)
	if err != nil {
		return err
	}
	text, _ := Decode(raw)
	return UnmarshalFile(path, text, value)
}

// ReadValue is ReadJSON for a hook, which walks the Value itself.
func ReadValue(path string, limit int64) (Value, error) {
	raw, err := ReadFile(path, limit)
	if err != nil {
		return "", err
	}
	return ParseFile(path, raw)
}

// ParseFile is ReadValue for bytes that were already read from path.
func ParseFile(path string, raw []byte) (Value, error) {
	text, _ := Decode(raw)
	if value, ok := ParseValue(text); ok {
		return value, nil
	}
	var decoded any // only the decoder can say where the fault is
	return "", cmp.Or(UnmarshalFile(path, text, &decoded), fileError(path, errors.New("not valid JSON")))
}

// UnmarshalFile is ReadJSON for text that was already read from path.
func UnmarshalFile(path string, text []byte, value any) error {
	err := json.Unmarshal(text, value)
	lineAt := func(offset int64) int {
		return 1 + bytes.Count(text[:max(0, min(offset, int64(len(text))-1))], []byte("\n"))
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return &FileError{Path: path, Line: lineAt(syntax.Offset), Err: fmt.Errorf("not valid JSON (%w)", err)}
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return &FileError{Path: path, Line: lineAt(wrong.Offset), Err: fmt.Errorf("a JSON %s does not belong here", wrong.Value)}
	}
	return fileError(path, err)
}

// Marshal encodes value on one line, leaving <, > and & as they are.
func Marshal(value any) ([]byte, error) {
	return json.MarshalWithOption(value, json.DisableHTMLEscape())
}

// MarshalFile encodes value as a file: two-space indent and a final newline.
func MarshalFile(value any) ([]byte, error) {
	compact, err := Marshal(value)
	if err != nil {
		return nil, err
	}
	return Indent(compact)
}

// Indent lays JSON out as MarshalFile does.
func Indent(compact []byte) ([]byte, error) {
	var file bytes.Buffer
	if err := json.Indent(&file, compact, "", "  "); err != nil {
		return nil, err
	}
	return append(file.Bytes(), '\n'), nil
}

// Object is a JSON object that keeps its keys in order and its values as they
// were written, so that a rewrite loses no field that we do not know.
type Object []Member

// Member is one key of an Object.
type Member struct {
	Key   string
	Value json.RawMessage
}

// UnmarshalJSON refuses anything but an object. Of a repeated key the last value counts.
func (o *Object) UnmarshalJSON(text []byte) error {
	var compact bytes.Buffer
	if !json.Valid(text) || json.Compact(&compact, text) != nil {
		return errors.New("not valid JSON")
	}
	object := Value(compact.String())
	if !object.IsObject() {
		return errors.New("not a JSON object")
	}
	*o = Object{}
	position := map[string]int{}
	for key, value := range object.Members() {
		if i, repeated := position[key]; repeated {
			(*o)[i].Value = json.RawMessage(value)
			continue
		}
		position[key] = len(*o)
		*o = append(*o, Member{key, json.RawMessage(value)})
	}
	return nil
}

// MarshalJSON writes the members in order.
func (o Object) MarshalJSON() ([]byte, error) {
	text := []byte{'{'}
	for i, member := range o {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(append(text, Quote(member.Key)...), ':'), member.Value...)
	}
	return append(text, '}'), nil
}

// Get returns the value of key as it was written, or nil.
func (o Object) Get(key string) json.RawMessage {
	if i := o.index(key); i >= 0 {
		return o[i].Value
	}
	return nil
}

// Set replaces the value of key where it stands, or adds it at the end.
func (o *Object) Set(key string, value any) error {
	text, err := Marshal(value)
	if err != nil {
		return err
	}
	if i := o.index(key); i >= 0 {
		(*o)[i].Value = text
	} else {
		*o = append(*o, Member{key, text})
	}
	return nil
}

// Delete removes key, if it is there.
func (o *Object) Delete(key string) {
	if i := o.index(key); i >= 0 {
		*o = slices.Delete(*o, i, i+1)
	}
}

func (o Object) index(key string) int {
	return slices.IndexFunc(o, func(m Member) bool { return m.Key == key })
}
