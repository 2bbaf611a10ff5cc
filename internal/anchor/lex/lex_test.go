package lex

import (
	"strings"
	"testing"
)

var fuzzedNames = []string{"a.py", "a.tsx", "a.go", "a.rs", "a.json", "a.yaml", "a.css", "a.md", "a.sh"}

func FuzzTokens(f *testing.F) {
	for i, text := range []string{
		"@a\ndef f(b,): ''' c\n\n ''';  x = (f'{a!r:{w}}' r'\\d', .5)\n", "f((a) => ({ 'b': `${c}\n`, }), <p>{' '}</p>)\n;[a >>= 1]",
		"for a; (b); { return `\n` }", "match a { | A => { return; }, }", `{"a": [1,],}`, "'a': ['b']\nc: |\n  'd'\n", "a { b: -.50em #FFF; }", "* _a_\n|--|\n- ", "a \\\n b",
	} {
		f.Add(uint8(i), text)
	}
	f.Fuzz(func(t *testing.T, language uint8, text string) {
		s := SyntaxOf(fuzzedNames[int(language)%len(fuzzedNames)], text, Canonical)
		var last Token
		for _, token := range s.Tokens(text) {
			if token.Start < last.Start || token.End < last.End || token.End < token.Start || int(token.End) > len(text) {
				t.Fatalf("%+v follows %+v", token, last)
			}
			last = token
		}
		s.Decorators(text)
	})
}

// BenchmarkRepeats shows the time per byte of texts that could make a rule go back over what it has read.
func BenchmarkRepeats(b *testing.B) {
	for _, name := range fuzzedNames[:4] {
		for _, parts := range [][2]string{{"(", ")"}, {"(a,", ",)"}, {"'a' ", ""}, {"`${", "}`"}, {"f'{", "}'"}, {"a=>{", "}"}, {"@a\n", ""}, {"1.", ""}, {"a<", ""}, {"(", "{}}"}} {
			text := strings.Repeat(parts[0], 50_000) + strings.Repeat(parts[1], 50_000)
			b.Run(name+" "+parts[0], func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					SyntaxOf(name, text, Canonical).Tokens(text)
				}
			})
		}
	}
}
