package jsonedit

import (
	"strings"
	"testing"
)

func parse(t *testing.T, text string) *Document {
	t.Helper()
	doc, err := Parse("f.json", []byte(text))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return doc
}

func TestAddFollowsTheLayoutAndRemoveUndoesIt(t *testing.T) {
	for _, c := range []struct{ name, before, after string }{
		{"one line", `{"a":1}`, `{"a":1,"n":[2]}`},
		{"tabs", "{\n\t\"a\": 1\n}\n", "{\n\t\"a\": 1,\n\t\"n\": [\n\t\t2\n\t]\n}\n"},
		{"CRLF", "{\r\n \"a\": 1\r\n}", "{\r\n \"a\": 1,\r\n \"n\": [\r\n  2\r\n ]\r\n}"},
		{"trailing comma", `{"a":1, }`, `{"a":1,"n":[2], }`},
		{"line comment", "{\n \"a\": 1 // why\n}", "{\n \"a\": 1, // why\n \"n\": [\n  2\n ]\n}"},
		{"block comment", "{\"a\":1 /* x\n y */ }", "{\"a\":1, /* x\n y */\"n\":[2] }"},
		{"only a comment", "{ // none\n}", "{ // none\n  \"n\": [\n    2\n  ]\n}"},
		{"comment on the last line", `{"a":1} // end`, `{"a":1,"n":[2]} // end`},
	} {
		t.Run(c.name, func(t *testing.T) {
			doc := parse(t, c.before)
			doc.Root().Add("n", Empty(Array)).Append(Int(2))
			if got := string(doc.Bytes()); got != c.after {
				t.Fatalf("added: got %q, want %q", got, c.after)
			}
			doc = parse(t, c.after)
			doc.Root().Remove(doc.Root().Index("n"))
			if got := string(doc.Bytes()); got != c.before {
				t.Errorf("removed: got %q, want %q", got, c.before)
			}
		})
	}
}

func TestRemoveKeepsTheCommentsAround(t *testing.T) {
	for before, want := range map[string]string{
		"{\"a\":1, // of a\n \"n\":2, // after\n \"b\":3}": "{\"a\":1, // of a\n  // after\n \"b\":3}",
		"{\"a\":1, // of a\n \"n\":2, \"b\":3}":            "{\"a\":1, // of a\n  \"b\":3}",
		`{"n":2 /* after */,"b":3}`:                        `{ /* after */"b":3}`,
		`{"a":1 /* of a */,"n":2}`:                         `{"a":1 /* of a */}`,
	} {
		doc := parse(t, before)
		doc.Root().Remove(doc.Root().Index("n"))
		if got := string(doc.Bytes()); got != want {
			t.Errorf("%q: got %q, want %q", before, got, want)
		}
	}
}

func TestReading(t *testing.T) {
	root := parse(t, `{"k":"first","\u006b":"a\"b","list":["k"]}`).Root()
	if got := root.Get("k").Text(); got != `a"b` {
		t.Errorf("the last of a repeated key is %q", got)
	}
	if kind := root.Get("list").Get("k").Get("deeper").Kind(); kind != Absent {
		t.Errorf("a key of an array has the kind %q", kind)
	}
}

func TestParseNamesTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": 1\n\"b\": 2}":   "f.json:3: not valid JSON",
		"{\n\"a\": [\n":            "f.json:2: not valid JSON",
		"{\"key\": \"s3cret\\q\"}": "f.json:1: not valid JSON (invalid literal)",
		"[]":                       "f.json: not a JSON object",
		strings.Repeat("[", 1<<20): "f.json: nested too deep",
		"/*\"*/{\"a\\\"\":" + strings.Repeat("[", 300): "f.json: nested too deep",
	} {
		if _, err := Parse("f.json", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
	brackets := strings.Repeat("[", 300)
	parse(t, `{"a":"`+brackets+`"} /*`+brackets+`*/ //`+brackets)
}

// FuzzRemove checks that no removal breaks a file, or touches another entry.
func FuzzRemove(f *testing.F) {
	f.Add("{\"a\":1, // c\n\"b\":[2,] /* d */ ,\"c\":{} // e\n,}", uint8(1))
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		doc, err := Parse("f.json", []byte(text))
		if err != nil || doc.Root().Len() == 0 {
			return
		}
		entries := func(n Node, except int) (all string) {
			for i := range n.Len() {
				if i != except {
					all += n.Key(i) + ":" + n.At(i).Source() + ","
				}
			}
			return all
		}
		i := int(choice) % doc.Root().Len()
		want := entries(doc.Root(), i)
		doc.Root().Remove(i)
		if got := entries(parse(t, string(doc.Bytes())).Root(), -1); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
