// Package jsonedit reads and changes JSON that people keep by hand. Comments, order,
// spacing and trailing commas stay, and removing an entry undoes adding it.
package jsonedit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// maxDepth keeps the parser, which recurses, from running out of stack.
const maxDepth = 200

// Document is a parsed file.
type Document struct {
	root hujson.Value
	// newline and step are the file's line end and one level of its indentation.
	newline, step string
}

// Parse reads the UTF-8 text of the file at path, which must hold an object.
func Parse(path string, text []byte) (*Document, error) {
	if nestedTooDeep(text) {
		return nil, &store.FileError{Path: path, Err: fmt.Errorf("nested too deep: the limit is %d levels", maxDepth)}
	}
	// The added line end closes a comment on the last line. Bytes takes it off again.
	root, err := hujson.Parse(append(bytes.Clone(text), '\n'))
	if err != nil {
		return nil, syntaxError(path, text, err)
	}
	object, ok := root.Value.(*hujson.Object)
	if !ok {
		return nil, &store.FileError{Path: path, Err: errors.New("not a JSON object")}
	}
	doc := &Document{root: root, newline: store.LineEnd(text)}
	if len(object.Members) > 0 {
		doc.step, _ = indentAfter(object.Members[0].Name.BeforeExtra)
	}
	doc.step = cmp.Or(doc.step, "  ")
	return doc, nil
}

// Root returns the outermost object.
func (d *Document) Root() Node { return Node{doc: d, value: &d.root, ownLine: true} }

// Bytes returns the text with every change made so far.
func (d *Document) Bytes() []byte {
	text := d.root.Pack()
	return text[:len(text)-1]
}

func syntaxError(path string, text []byte, err error) error {
	var line int
	cause := err.Error()
	if _, scanErr := fmt.Sscanf(cause, "hujson: line %d,", &line); scanErr == nil {
		_, cause, _ = strings.Cut(strings.TrimPrefix(cause, "hujson: "), ": ")
	}
	last := 1 + bytes.Count(bytes.TrimRight(text, space), []byte("\n"))
	cause, _, _ = strings.Cut(cause, ": \"") // the value may be a secret
	return &store.FileError{Path: path, Line: min(line, last), Err: fmt.Errorf("not valid JSON (%.80s)", cause)}
}

func nestedTooDeep(text []byte) bool {
	if bytes.Count(text, []byte("{"))+bytes.Count(text, []byte("[")) <= maxDepth {
		return false
	}
	for depth := 0; len(text) > 0 && depth >= 0; {
		first := text[0]
		switch text = text[1:]; {
		case first == '{' || first == '[':
			if depth++; depth > maxDepth {
				return true
			}
		case first == '}' || first == ']':
			depth--
		case first == '"':
			text = afterString(text)
		case first == '/' && bytes.HasPrefix(text, []byte("/")):
			_, text, _ = bytes.Cut(text, []byte("\n"))
		case first == '/' && bytes.HasPrefix(text, []byte("*")):
			_, text, _ = bytes.Cut(text[1:], []byte("*/"))
		}
	}
	return false
}

func afterString(text []byte) []byte {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return text[i+1:]
		}
	}
	return nil
}
