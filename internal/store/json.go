package store

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/goccy/go-json"
	"github.com/tailscale/hujson"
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
	if !json.Valid(text) { // also bounds the nesting, which hujson does not
		return errors.New("not valid JSON")
	}
	parsed, err := hujson.Parse(bytes.Clone(text))
	if err != nil {
		return err
	}
	parsed.Minimize()
	object, ok := parsed.Value.(*hujson.Object)
	if !ok {
		return errors.New("not a JSON object")
	}
	*o = make(Object, 0, len(object.Members))
	position := make(map[string]int, len(object.Members))
	for _, member := range object.Members {
		name, _ := member.Name.Value.(hujson.Literal)
		key := name.String()
		if i, repeated := position[key]; repeated {
			(*o)[i].Value = member.Value.Pack()
			continue
		}
		position[key] = len(*o)
		*o = append(*o, Member{key, member.Value.Pack()})
	}
	return nil
}

// MarshalJSON writes the members in order.
func (o Object) MarshalJSON() ([]byte, error) {
	text := []byte{'{'}
	for i, member := range o {
		key, err := Marshal(member.Key)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(append(text, key...), ':'), member.Value...)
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
