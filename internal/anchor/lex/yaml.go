package lex

import "strings"

// canonicalYAML undoes what prettier does, and makes the blanks inside a value count.
func (l words) canonicalYAML() {
	var key *word // the start of the last line that has one, or a dash
	for w := range l.all {
		if w.Depth > 0 && !w.literal {
			line := l.source[w.Start:LineEnd(l.source, int(w.Start))]
			switch {
			case key != nil && w.Depth > key.Depth && (w.inFlow() || w.Is("[{]}") || !startsEntry(line)): // a value that is wrapped
				w.Column, w.Depth = 0, 0
			case startsEntry(line):
				key = w
			default:
				key = nil
			}
		}
		if w.quoted {
			w.readYAMLString()
		}
		if w.follows(w.prev) && !w.mayStandApart() {
			w.join()
		}
		if w.Mark == ',' && w.next.Is("]}") && !w.literal {
			w.drop()
		}
	}
}

// startsEntry reports whether a line starts with a key or a dash.
func startsEntry(line string) bool {
	if line = strings.TrimRight(line, " \t\r") + " "; line[0] == '"' || line[0] == '\'' {
		line = line[quoted(line[:1]).length(line):]
	}
	line, _, _ = strings.Cut(line, " #")
	return hasAnyPrefix(line, "- ", "? ", "---") || strings.Contains(line+" ", ": ")
}

func (w *word) inFlow() bool { return w.parent.pair != nil && w.parent.Mark != '(' }

// mayStandApart reports whether a blank before w would mean nothing: it is beside the marks of a list or a map.
func (w *word) mayStandApart() bool {
	return w.Is("]}") || w.prev.Is("[{") || w.inFlow() && (w.Mark == ',' || w.prev.Mark == ',' || w.prev.Mark == ':' && w.prev.prev.quoted) ||
		w.Mark == ':' && (!w.next.follows(w) || w.prev.quoted)
}

// readYAMLString makes the kind of quotes no matter, where they are around a whole key or value.
func (w *word) readYAMLString() {
	before := w.prev
	if before.prev.Is("!&") && before.follows(before.prev) { // a tag or an anchor
		before = before.prev.prev
	}
	starts := w.StartsLine || before.is(":", "-") || w.inFlow() && before.Is("[{,")
	for w.text[0] == '\'' && w.next.quoted && w.next.follows(w) && w.next.text[0] == '\'' && starts { // 'it''s'
		w.text = w.text[:len(w.text)-1] + w.next.text
		w.End, w.next, w.next.next.prev = w.next.End, w.next.next, w
	}
	content := w.text[1 : len(w.text)-1]
	if w.text[0] == '"' {
		content = strings.ReplaceAll(content, `\"`, `"`)
	}
	ends := w.next.StartsLine || w.next.text == "" || w.next.Mark == ':' || w.inFlow() && w.next.Is("]},")
	if starts && ends && !strings.Contains(content, `\`) {
		w.respell(`"` + content)
	}
}
