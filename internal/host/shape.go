package host

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// Type is that of a JSON value, as a message names it.
type Type string

// The types. Nothing is for a key that must not be there.
const (
	Text    Type = "a string"
	Number  Type = "a number"
	Switch  Type = "true or false"
	List    Type = "a list"
	Object  Type = "an object"
	Nothing Type = "removed"
)

func typeOf(value store.Value) Type {
	switch {
	case value.IsString():
		return Text
	case value.IsArray():
		return List
	case value.IsObject():
		return Object
	case value == "true", value == "false":
		return Switch
	}
	return Number
}

// Want is the type that a host demands of the values at a path. Each name in it is a
// glob, and "[]" is a list's items.
type Want struct {
	At       string
	Is       Type
	Required bool
}

// Shape is what a host demands of a file. For each value, the first Want that matches counts.
type Shape []Want

// CommonShape is that of the hooks in most hosts' files.
var CommonShape = Shape{
	{At: "hooks", Is: Object},
	{At: "hooks.[A-Z]*", Is: List},
	{At: "hooks.*.[]", Is: Object},
	{At: "hooks.*.[].matcher", Is: Text},
	{At: "hooks.*.[].hooks", Is: List},
	{At: "hooks.*.[].hooks.[]", Is: Object},
	{At: "hooks.*.[].hooks.[].type", Is: Text, Required: true},
	{At: "hooks.*.[].hooks.[].command", Is: Text},
	{At: "hooks.*.[].hooks.[].timeout", Is: Number},
}

// Check returns the first value in root that is not of the shape.
func (s Shape) Check(root store.Value) error { return s.below(root, "", "") }

// below checks what a container holds. Its place is given to be matched, and to be read.
func (s Shape) below(container store.Value, place, shown string) error {
	for _, want := range s {
		if parent, key := path.Split(want.pattern()); want.Required && matches(parent, place) && container.Get(key) == "" {
			return fmt.Errorf("%s has no %q", shown, key)
		}
	}
	for key, value := range container.Members() {
		if err := s.check(value, place+strings.ReplaceAll(key, "/", "_"), strings.TrimPrefix(shown+"."+key, ".")); err != nil {
			return err
		}
	}
	if !container.IsArray() {
		return nil
	}
	for i, item := range listed(container) {
		if err := s.check(item, place+"#", fmt.Sprintf("%s[%d]", shown, i)); err != nil {
			return err
		}
	}
	return nil
}

func (s Shape) check(value store.Value, place, shown string) error {
	for _, want := range s {
		switch {
		case !matches(want.pattern(), place):
			continue
		case value != "null" && typeOf(value) != want.Is:
			return fmt.Errorf("%s must be %s", shown, want.Is)
		}
		return s.below(value, place+"/", shown)
	}
	return nil
}

func (w Want) pattern() string { return strings.NewReplacer(".", "/", "[]", "#").Replace(w.At) }

func matches(pattern, place string) bool {
	matched, _ := path.Match(pattern, place) // the patterns are our own
	return matched
}

// Objection returns why the host would not run all the hooks in a file that we can read, or nil.
func (h *Host) Objection(file string) error {
	raw, err := store.ReadFile(file, store.MaxConfig)
	if err != nil || !h.Hooks.Strict {
		return nil //nolint:nilerr // whoever reads the file tells of that
	}
	text, encoding := store.Decode(raw)
	root, err := store.ParseFile(file, text)
	failed, located := errors.AsType[*store.FileError](err)
	switch {
	case strings.TrimSpace(string(text)) == "":
		return nil
	case located:
		return &store.FileError{Path: file, Line: failed.Line, Err: errors.New("a comment or a trailing comma is not JSON")}
	case h.Hooks.Flat:
	case encoding.Wide(), len(text) < len(raw) && h.Hooks.Unmarked:
		err = errors.New("it must be saved as UTF-8, with no byte-order mark")
	default:
		err = slices.Concat(CommonShape, h.Hooks.Shape).Check(root)
	}
	if err != nil {
		return &store.FileError{Path: file, Err: err}
	}
	return nil
}
