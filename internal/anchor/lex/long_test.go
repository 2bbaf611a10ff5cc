package lex

import (
	"runtime"
	"strings"
	"testing"
)

func TestATextOfMarksAloneTakesBoundedMemory(t *testing.T) {
	text := strings.Repeat(`{a:[1<=`, 130_000) + "last"
	for _, name := range []string{"a.go", "a.js", "a.py", "a.rs", "a.json", "a.md"} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		tokens := SyntaxOf(name, text, Canonical).Tokens(text)
		runtime.ReadMemStats(&after)
		if taken := (after.TotalAlloc - before.TotalAlloc) >> 20; taken > 100 {
			t.Errorf("%s took %d MiB", name, taken)
		}
		if last := tokens[len(tokens)-1]; text[last.Start:last.End] != "last" {
			t.Errorf("%s ends at %+v", name, last)
		}
		for i := 1; i < len(tokens); i++ {
			if tokens[i].Start < tokens[i-1].End {
				t.Fatalf("%s: token %d starts inside the one before", name, i)
			}
		}
	}
}
