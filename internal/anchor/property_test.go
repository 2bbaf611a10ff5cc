package anchor

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

var fuzzedNames = []string{"a.go", "a.py", "a.js", "a.rs", "a.yaml", "a.sh", "a.md", "a.html", "a.lua", "a.c", "Makefile", "a"}

// checkText is Check without a disk.
func checkText(name, before, after string, place Place) (Result, bool) {
	checker := NewChecker(project.Project{})
	checker.sources[name] = Code(name, before)
	place.Path = name
	a, err := checker.Anchor(place)
	checker.sources[name] = Code(name, after)
	if err != nil {
		return Result{}, false
	}
	return checker.Check(a), true
}

func TestOnlyTokensCount(t *testing.T) {
	word := rapid.SampledFrom([]string{"a", "bb", "12", "1.5", "(", ")", "{", "}", "+", "++", "<", "-", "<-", `"x y"`, `"// z"`, "'c'", "`r\nr`", "é"})
	gaps := map[bool][]string{false: {" ", "\t", " /* c */ "}, true: {"\n", "\r\n", " // it's\n", "\n\n  "}}
	rapid.Check(t, func(t *rapid.T) {
		endsLine := rapid.SliceOfN(rapid.Bool(), 60, 60).Draw(t, "ends")
		lay := func(words []string) string {
			var text strings.Builder
			for i, w := range words {
				if slices.Contains([]string{"(", "{", "+", "<", "-", "<-"}, w) { // after any other, Go takes a line break for a semicolon
					endsLine[i] = rapid.Bool().Draw(t, "end")
				}
				text.WriteString(w + rapid.SampledFrom(gaps[endsLine[i]]).Draw(t, "gap"))
			}
			return "package p\n\nvar before = 0\n" + text.String() + "\nvar after = 0\n"
		}
		words := rapid.SliceOfN(word, 1, 60).Draw(t, "words")
		before := lay(words)
		lines := Place{Start: 4, End: strings.Count(before, "\n") - 1}
		others := slices.Clone(words)
		i := rapid.IntRange(0, len(words)-1).Draw(t, "i")
		others[i] = "other"
		for _, place := range []Place{{}, lines} {
			if got, _ := checkText("a.go", before, "// new\n"+lay(words), place); !got.State.Fresh() {
				t.Fatalf("a new layout is %s", got.State)
			}
			if got, _ := checkText("a.go", before, lay(others), place); !got.State.Stale() {
				t.Fatalf("a new token is %s", got.State)
			}
		}
	})
}

func FuzzCheck(f *testing.F) {
	f.Add(uint8(0), kiln, "var x = 1\n"+kiln, uint8(8), uint8(5))
	f.Add(uint8(1), "if a:\n\t'''b\n\n'''\\\n", "if a:\n  (b\n", uint8(2), uint8(0))
	f.Add(uint8(4), "- a: |\n    # b\n", "a: >-\n", uint8(2), uint8(0))
	f.Add(uint8(5), "cat <<E\n# b\nE\n", "cat <<E\n", uint8(2), uint8(0))
	f.Add(uint8(2), "a = /[/]\\//; `\n`", "/* a", uint8(1), uint8(1))
	f.Fuzz(func(t *testing.T, language uint8, before, after string, start, more uint8) {
		name, place := fuzzedNames[int(language)%len(fuzzedNames)], Place{Start: int(start), End: int(start) + int(more)}
		if got, ok := checkText(name, before, before, place); ok && got.State != Unchanged {
			t.Fatalf("the same text is %s", got.State)
		}
		got, ok := checkText(name, before, after, place)
		if ok && got.State != Missing && got.Place.Start > got.Place.End {
			t.Fatalf("found at %+v", got.Place)
		}
	})
}

func FuzzFind(f *testing.F) {
	f.Add(uint8(0), kiln, "limits.\n", "const MaxShelves = 12", "\n\nconst", 32)
	f.Add(uint8(1), "if a:\n  b\n", ":\n ", " b", "", -1)
	f.Fuzz(func(t *testing.T, language uint8, text, prefix, exact, suffix string, start int) {
		name := fuzzedNames[int(language)%len(fuzzedNames)]
		for _, source := range []*Source{Code(name, text), Prose(name, text)} {
			if got := source.Find(Quote{Prefix: prefix, Exact: exact, Suffix: suffix, Near: start}); got.Start < 0 || got.Start > got.End || got.End > len(text) {
				t.Fatalf("found at %+v", got)
			}
		}
		whole := prefix + exact + suffix
		got := Code(name, whole).Find(Quote{Prefix: prefix, Exact: exact, Suffix: suffix, Near: len(prefix)})
		if strings.TrimSpace(exact) != "" && got.State.Stale() {
			t.Fatalf("a quote is %s in its own text", got.State)
		}
	})
}

func FuzzFingerprint(f *testing.F) {
	for _, typed := range []string{"k.go", "k.go:8-13"} {
		f.Add(anchorIn(f, files{"k.go": kiln}, typed).Fingerprint)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, ok := parseFingerprint(text)
		if !ok {
			return
		}
		if again, _ := parseFingerprint(parsed.String()); again.String() != parsed.String() {
			t.Fatalf("%s became %s", parsed, again)
		}
		parsed.checkIn(Code("k.go", "\n"+kiln), Place{Path: "k.go"})
	})
}
