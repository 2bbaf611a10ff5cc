package banner

import (
	"encoding/xml"
	"go/parser"
	"go/token"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func pathsOfEveryStyle() []string {
	return []string{"a.md", "a.mdx", "a.html", "a.xml", "a.py", "a.yaml", "a.go", "a.java", "a.sql", "a.css", "a.tex", "a.el", "a.vb", "a.vim", "a.f90", "a.txt", "README"}
}

func awkwardText() *rapid.Generator[string] {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"\n", "\r\n", "\r", " ", "-", "-->", "<!--", "*/", "/*", `\`, "```", "---", "\xff", "\ufeff", "\u2028", "> ", "#", "//",
		"HIBI:END v1 " + nonce + " sha=00000000", "\nHIBI:BEGIN v1 00ff00ff\n",
	}))
	return rapid.Map(rapid.SliceOfN(piece, 0, 10), func(pieces []string) string { return strings.Join(pieces, "") })
}

func documents() *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		top := rapid.SampledFrom([]string{
			"", "\n", "#!/bin/sh", "#!/bin/sh\n# coding: latin-1", "---\n---", "---\nstatus: draft\n---", "+++\n+++", `<?xml version="1.0"?>`,
		}).Draw(t, "top")
		text := top + strings.Repeat("\n", rapid.IntRange(0, 3).Draw(t, "gap")) + strings.ReplaceAll(awkwardText().Draw(t, "prose"), "\x00", "")
		if rapid.Bool().Draw(t, "crlf") {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		return text
	})
}

func contents() *rapid.Generator[Content] {
	return rapid.Custom(func(t *rapid.T) Content {
		c := Content{Status: "expired", Layout: rapid.SampledFrom([]Layout{Visible, Comment}).Draw(t, "layout")}
		for range rapid.IntRange(1, 3).Draw(t, "entries") {
			c.Entries = append(c.Entries, Entry{Status: "expired", ID: awkwardText().Draw(t, "id"), Text: awkwardText().Draw(t, "text")})
		}
		if rapid.Bool().Draw(t, "pointer") {
			c.Command = "status --doc " + awkwardText().Draw(t, "path")
		}
		return c
	})
}

func checkRoundTrip(t failer, path, text string, first, second Content) {
	t.Helper()
	once := stamp(t, path, text, first)
	if d := Parse(path, once, nonce); !d.Stamped() || d.Tampered() {
		t.Fatalf("our own banner is not found intact in %q", once)
	}
	if twice := stamp(t, path, once, first); twice != once {
		t.Fatalf("stamped once %q, but twice %q", once, twice)
	}
	if cleared := stamp(t, path, stamp(t, path, once, second), Content{}); cleared != text {
		t.Fatalf("%q came back as %q", text, cleared)
	}
}

func TestStampingIsIdempotentAndReversible(t *testing.T) {
	for _, path := range pathsOfEveryStyle() {
		t.Run(path, rapid.MakeCheck(func(t *rapid.T) {
			text := documents().Filter(func(text string) bool { return !looksLikeJSON(text) && !formatOf(path, text).commentless }).Draw(t, "document")
			checkRoundTrip(t, path, text, contents().Draw(t, "first"), contents().Draw(t, "second"))
		}))
	}
}

func TestStampedGoParses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		top := rapid.SampledFrom([]string{"", "\n\n", "//go:build linux\n\n", "/* licence */\n\n"}).Draw(t, "top")
		text := top + "// Package kiln plans firings.\npackage kiln\n\nconst Shelves = 12\n"
		file, err := parser.ParseFile(token.NewFileSet(), "a.go", stamp(t, "a.go", text, contents().Draw(t, "content")), parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		if got := file.Doc.Text(); got != "Package kiln plans firings.\n" || len(file.Decls) != 1 {
			t.Fatalf("the package comment is %q, above %d declarations", got, len(file.Decls))
		}
	})
}

func TestStampedXMLParses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		top := rapid.SampledFrom([]string{"", `<?xml version="1.0"?>`, "<?xml version=\"1.0\"?>\r\n"}).Draw(t, "top")
		var kiln struct{ Shelves int }
		stamped := stamp(t, "a.xml", top+"<kiln><Shelves>12</Shelves></kiln>", contents().Draw(t, "content"))
		if err := xml.Unmarshal([]byte(stamped), &kiln); err != nil || kiln.Shelves != 12 {
			t.Fatalf("%v, in %q", err, stamped)
		}
	})
}

// FuzzStamp takes any file, also one with banners that are whole, torn or repeated.
func FuzzStamp(f *testing.F) {
	paths := pathsOfEveryStyle()
	for i, path := range paths {
		f.Add(uint8(i), stamp(f, path, "---\na: 1\n---\ntext\n", stale("x", Visible)), "a --> b")
	}
	f.Fuzz(func(t *testing.T, which uint8, text, quote string) {
		path, content := paths[int(which)%len(paths)], stale(quote, Visible)
		d := Parse(path, text, nonce)
		if _, _, err := d.Stamp(content); err != nil {
			return
		}
		if line := d.Line(len(d.Text)); line < 1 || d.TextOffset(len(text)) > len(d.Text) {
			t.Fatalf("offsets lead outside %q", text)
		}
		if d.Text == text {
			checkRoundTrip(t, path, text, content, stale("other", Comment))
		}
	})
}
