package anchor

import (
	"strings"
	"testing"
)

// quoteOf records the first occurrence of exact, with 48 bytes of context.
func quoteOf(text, exact string) Quote {
	start := strings.Index(text, exact)
	return quoteAt(text, start, start+len(exact))
}

func quoteAt(text string, start, end int) Quote {
	return Quote{Prefix: text[max(0, start-48):start], Exact: text[start:end], Suffix: text[end:min(len(text), end+48)], Near: start}
}

func TestFind(t *testing.T) {
	const guide = "# Kiln guide\n\nA kiln holds at most 12 shelves.\n\nThe house glaze is celadon.\n"
	const sentence = "A kiln holds at most 12 shelves."
	const python = "def close(f):\n    if f:\n        flush(f)\n        release(f)\n    return f\n"
	const query = "var q = `\nSELECT one, two, three, four, five, six, seven, eight\nFROM pots\nWHERE fired > 12\nORDER BY 1`\n"
	const twins = "func a() {\n\tfirst(1, 2)\n\twait(30)\n\tlog(3, 4)\n}\n\nfunc b() {\n\tsecond(5, 6)\n\twait(30)\n\tdone(7, 8)\n}\n"
	for _, c := range []struct {
		name, file  string
		read        func(name, text string) *Source
		text, exact string
		edits       []string
		want        State
		reads       string
	}{
		{"same", "g.md", Prose, guide, sentence, nil, Unchanged, sentence},
		{"rewrapped", "g.md", Prose, guide, sentence, []string{"most ", "most\n"}, Unchanged, "A kiln holds at most\n12 shelves."},
		{"further down", "g.md", Prose, guide, sentence, []string{"guide\n", "guide\n\nRead on.\n"}, Unchanged, sentence},
		{"wide characters above", "g.md", Prose, "🔥🔥🔥 窯の案内\n" + guide, sentence, nil, Unchanged, sentence},
		{"number", "g.md", Prose, guide, sentence, []string{"12", "99"}, Changed, "A kiln holds at most 99 shelves."},
		{"fraction", "g.md", Prose, guide, "holds at most 12", []string{"12", "12.5"}, Changed, "holds at most 12.5"},
		{"deleted", "g.md", Prose, guide, sentence, []string{sentence, ""}, Missing, ""},
		{"twice", "g.md", Prose, guide, sentence, []string{guide, guide + guide}, Ambiguous, sentence},
		{"twice, but apart", "g.md", Prose, guide, sentence, []string{"celadon.", "celadon. " + sentence}, Unchanged, sentence},
		{"Japanese", "g.md", Prose, "窯には棚が十二枚まで入る。\n", "窯には棚が十二枚まで入る。", []string{"十二", "十六"}, Changed, "窯には棚が十六枚まで入る。"},
		{"comment, rewrapped", "d.go", Prose, "// " + sentence + "\npackage kiln\n", sentence, []string{"most ", "most\n// "}, Unchanged, "A kiln holds at most\n// 12 shelves."},
		{"value", "k.go", Code, kiln, "const MaxShelves = 12", []string{"12", "16"}, Changed, "const MaxShelves = 16"},
		{"line goes on", "k.go", Code, kiln, "const MaxShelves = 12", []string{"12", "12 * 2"}, Changed, "const MaxShelves = 12 * 2"},
		{"line is gone", "k.go", Code, kiln, "const MaxShelves = 12", []string{"const MaxShelves = 12", ""}, Missing, ""},
		{"commented out", "k.go", Code, kiln, "const MaxShelves = 12", []string{"const Max", "// const Max"}, Changed, "const MaxShelves = 12"},
		{"in a block comment", "k.go", Code, kiln, "const MaxShelves = 12", []string{"const MaxShelves = 12", "/*\nconst MaxShelves = 12\n*/"}, Changed, "const MaxShelves = 12"},
		{"mid-token", "k.go", Code, kiln, "Shelves = 1", nil, Unchanged, "Shelves = 1"},
		{"mid-token, widened", "k.go", Code, kiln, "Shelves = 1", []string{"12", "13"}, Changed, "MaxShelves = 13"},
		{"a comment as code", "k.go", Code, kiln, "Firing limits", nil, Unchanged, "Firing limits"},
		{"edited, with a twin elsewhere", "k.go", Code, twins, "wait(30)", []string{"2)\n\twait(30)", "2)\n\twait(31)"}, Changed, "wait(31)"},
		{"in a long string", "k.go", Code, query, "WHERE fired > 12", []string{"BY 1", "BY 2"}, Unchanged, "WHERE fired > 12"},
		{"in a long string, edited", "k.go", Code, query, "WHERE fired > 12", []string{"12", "120"}, Changed, "WHERE fired > 120"},
		{"Python, in a comprehension", "k.py", Code, "x = [\n    f(a)\n    for a in b\n    if a\n]\n", "for a in b", []string{"x =", "\nx ="}, Unchanged, "for a in b"},
		{"Python, narrower", "k.py", Code, python, python[:len(python)-1], []string{"    ", "  "}, Unchanged, ""},
		{"Python, out of its block", "k.py", Code, python, "release(f)", []string{"        release", "    release"}, Changed, "release(f)"},
	} {
		t.Run(c.name, func(t *testing.T) {
			edited := strings.NewReplacer(c.edits...).Replace(c.text)
			got := c.read(c.file, edited).Find(quoteOf(c.text, c.exact))
			if reads := edited[got.Start:got.End]; got.State != c.want || c.reads != "" && reads != c.reads {
				t.Errorf("got %s %q, want %s %q", got.State, reads, c.want, c.reads)
			}
		})
	}
}
