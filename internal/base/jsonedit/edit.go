package jsonedit

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const space = " \t\r\n"

// Value is JSON to put into a document.
type Value = hujson.ValueTrimmed

// String returns text as a value.
func String(text string) Value { return hujson.String(text) }

// Int returns a number as a value.
func Int(n int) Value { return hujson.Int(int64(n)) }

// Empty returns an object or an array with no entries.
func Empty(kind Kind) Value {
	if kind == Object {
		return &hujson.Object{}
	}
	return &hujson.Array{}
}

// Set replaces a value that is there.
func (n Node) Set(value Value) { n.value.Value = value }

// SetSource is Set for what Source returned. It reports whether that was JSON.
func (n Node) SetSource(source string) bool {
	if nestedTooDeep([]byte(source)) {
		return false
	}
	parsed, err := hujson.Parse([]byte(source))
	if err == nil {
		n.Set(parsed.Value)
	}
	return err == nil
}

// Add ends an object with a new key, laid out like its neighbours, and returns its value.
func (n Node) Add(key string, value Value) Node {
	before, after := n.makeRoom()
	member := hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: before, Value: hujson.String(key)},
		Value: hujson.Value{Value: value, AfterExtra: after},
	}
	if _, ownLine := indentAfter(before); ownLine {
		member.Value.BeforeExtra = hujson.Extra(" ")
	}
	object := n.value.Value.(*hujson.Object)
	object.Members = append(object.Members, member)
	return n.At(n.Len() - 1)
}

// Prepend is Add at the start of an object, where no line that is there needs a comma for it.
func (n Node) Prepend(key string, value Value) Node {
	if n.Len() == 0 || !n.At(0).ownLine {
		return n.Add(key, value)
	}
	object := n.value.Value.(*hujson.Object)
	_, indent := splitTail(object.Members[0].Name.BeforeExtra)
	object.Members = slices.Insert(object.Members, 0, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: indent, Value: hujson.String(key)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: value},
	})
	return n.At(0)
}

// Append is Add for an array.
func (n Node) Append(value Value) Node {
	before, after := n.makeRoom()
	array := n.value.Value.(*hujson.Array)
	array.Elements = append(array.Elements, hujson.Value{BeforeExtra: before, Value: value, AfterExtra: after})
	return n.At(n.Len() - 1)
}

// makeRoom returns what goes around a new last entry. Comments that closed the container
// move before it, and so stay with the entry that they were written for.
func (n Node) makeRoom() (before, after hujson.Extra) {
	closing := n.closing()
	comments, tail := splitTail(*closing)
	indent, ownLine := n.indent+n.doc.step, n.ownLine
	if n.Len() > 0 {
		last := n.At(n.Len() - 1)
		if ownLine = last.ownLine; ownLine {
			indent = last.indent
		}
		if last.value.AfterExtra != nil {
			after = hujson.Extra{} // how hujson spells a trailing comma
		}
	}
	newline := leadingNewline(tail)
	if newline == "" && ownLine {
		if newline = n.doc.newline; n.Len() == 0 {
			tail = hujson.Extra(newline + n.indent)
		}
	}
	*closing = tail
	if newline == "" {
		return comments, after
	}
	return slices.Concat(comments, []byte(newline+indent)), after
}

// Remove takes out the entry at a position below Len, and keeps the comments around it.
func (n Node) Remove(i int) {
	first, value := n.entry(i)
	following := n.closing()
	if i+1 < n.Len() {
		next, _ := n.entry(i + 1)
		following = &next.BeforeExtra
	}
	if len(bytes.Trim(value.AfterExtra, space)) > 0 {
		*following = slices.Concat(value.AfterExtra, *following)
	}
	kept, _ := splitTail(first.BeforeExtra)
	if !kept.IsValid() && leadingNewline(*following) == "" {
		kept = first.BeforeExtra // a line comment needs its line end
	}
	*following = slices.Concat(kept, *following)
	if i > 0 && i+1 == n.Len() {
		_, previous := n.entry(i - 1)
		if value.AfterExtra == nil {
			*following, previous.AfterExtra = slices.Concat(previous.AfterExtra, *following), nil
		} else if previous.AfterExtra == nil {
			previous.AfterExtra = hujson.Extra{}
		}
	}
	switch container := n.value.Value.(type) {
	case *hujson.Object:
		container.Members = slices.Delete(container.Members, i, i+1)
	case *hujson.Array:
		container.Elements = slices.Delete(container.Elements, i, i+1)
	}
}

// Bare reports whether the value is a container with no entry and no comment in it.
func (n Node) Bare() bool {
	return (n.Kind() == Object || n.Kind() == Array) && n.Len() == 0 && len(bytes.Trim(*n.closing(), space)) == 0
}

// splitTail cuts the white space off the end of extra, from its last line end if it has one.
func splitTail(extra hujson.Extra) (head, tail hujson.Extra) {
	cut := len(bytes.TrimRight(extra, space))
	if i := bytes.LastIndexByte(extra, '\n'); i >= cut {
		cut = len(bytes.TrimSuffix(extra[:i], []byte("\r")))
	}
	return extra[:cut:cut], extra[cut:]
}

func leadingNewline(extra hujson.Extra) string {
	for _, newline := range [...]string{"\n", "\r\n"} {
		if bytes.HasPrefix(extra, []byte(newline)) {
			return newline
		}
	}
	return ""
}

// indentAfter returns the indentation of what follows extra, if that starts a line.
func indentAfter(extra hujson.Extra) (indent string, ownLine bool) {
	_, tail := splitTail(extra)
	return strings.Trim(string(tail), "\r\n"), leadingNewline(tail) != ""
}
