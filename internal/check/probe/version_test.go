package probe

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestFindVersion(t *testing.T) {
	for text, want := range map[string]string{
		"2.1.358 (Claude Code)":         "2.1.358",
		"codex-cli 0.150.0-alpha.2\r\n": "0.150.0-alpha.2",
		"x64 build 1.2, v10.20.30.":     "10.20.30",
		"1.2":                           "",
		"":                              "",
	} {
		if got := FindVersion(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestOlderComparesNumbers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spell := func(n int) string { return fmt.Sprintf("%d.%d.%d", n/1_000_000, n/1000%1000, n%1000) }
		a, b := rapid.IntRange(0, 20_000_000).Draw(t, "a"), rapid.IntRange(0, 20_000_000).Draw(t, "b")
		if Older(spell(a)+"-beta", spell(b)) != (a < b) || Older("", spell(b)) || Older(spell(a), "unknown") {
			t.Errorf("%s and %s", spell(a), spell(b))
		}
	})
}

func FuzzFindVersion(f *testing.F) {
	f.Add("codex-cli 0.150.0-alpha.2")
	f.Fuzz(func(t *testing.T, text string) {
		if found := FindVersion(text); !strings.Contains(text, found) || FindVersion(found) != found {
			t.Errorf("%q gives %q", text, found)
		}
	})
}
