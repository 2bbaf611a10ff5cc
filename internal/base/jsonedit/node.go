package jsonedit

import (
	"bytes"

	"github.com/tailscale/hujson"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// Kind is the type of a value.
type Kind = hujson.Kind

// The kinds that callers tell apart.
const (
	Absent Kind = 0
	Null   Kind = 'n'
	True   Kind = 't'
	Object Kind = '{'
	Array  Kind = '['
)

// Node is a value in a document, or with the kind Absent the lack of one, which can still
// be read. Adding to a container or removing from it spoils the nodes of its entries.
type Node struct {
	doc   *Document
	value *hujson.Value
	// indent is that of the line on which the value starts.
	indent  string
	ownLine bool
}

// Kind returns the value's type.
func (n Node) Kind() Kind {
	if n.value == nil {
		return Absent
	}
	return n.value.Value.Kind()
}

// Len counts the entries of an object or an array.
func (n Node) Len() int {
	if n.value != nil {
		switch container := n.value.Value.(type) {
		case *hujson.Object:
			return len(container.Members)
		case *hujson.Array:
			return len(container.Elements)
		}
	}
	return 0
}

// At returns the value of the entry at a position below Len.
func (n Node) At(i int) Node {
	first, value := n.entry(i)
	indent, ownLine := indentAfter(first.BeforeExtra)
	if !ownLine {
		indent = n.indent
	}
	return Node{doc: n.doc, value: value, indent: indent, ownLine: ownLine}
}

// Key returns the name of the entry at a position below Len, or "" in an array.
func (n Node) Key(i int) string {
	if n.Kind() != Object {
		return ""
	}
	name, _ := n.entry(i)
	return Node{value: name}.Text()
}

// Index returns the position of a key, or -1. Of a repeated key the last counts.
func (n Node) Index(key string) int {
	for i := n.Len() - 1; i >= 0; i-- {
		if n.Key(i) == key {
			return i
		}
	}
	return -1
}

// Get returns the value of a key.
func (n Node) Get(key string) Node {
	if i := n.Index(key); i >= 0 {
		return n.At(i)
	}
	return Node{}
}

// Text returns a string's content, or "" for any other value.
func (n Node) Text() string {
	if n.Kind() != '"' {
		return ""
	}
	literal, _ := n.value.Value.(hujson.Literal)
	if bytes.IndexByte(literal, '\\') < 0 {
		return string(literal[1 : len(literal)-1]) // ten times faster than decoding it
	}
	return literal.String()
}

// Plain returns a value that is there without its comments and trailing commas.
func (n Node) Plain() store.Value {
	plain := n.value.Clone()
	plain.Minimize()
	return store.Value(plain.Pack())
}

// Source returns a value that is there as it is written.
func (n Node) Source() string { return hujson.Value{Value: n.value.Value}.String() }

// entry returns what an entry starts with and its value, which in an array are the same.
func (n Node) entry(i int) (first, value *hujson.Value) {
	if object, ok := n.value.Value.(*hujson.Object); ok {
		return &object.Members[i].Name, &object.Members[i].Value
	}
	element := &n.value.Value.(*hujson.Array).Elements[i]
	return element, element
}

// closing returns the space and comments before a container's closing bracket.
func (n Node) closing() *hujson.Extra {
	if object, ok := n.value.Value.(*hujson.Object); ok {
		return &object.AfterExtra
	}
	return &n.value.Value.(*hujson.Array).AfterExtra
}
