// Package term makes text fit to be read, by a person at a terminal or by a model.
package term

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// Scrub makes untrusted text one harmless line: control characters become spaces,
// and invisible or direction-changing ones are dropped. Joiners and accents stay.
func Scrub(text string) string {
	if printableASCII(text) {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r < 0x20, r >= 0x7f && r <= 0x9f, r == 0x2028, r == 0x2029:
			return ' '
		case r == 0xad, r == 0x61c, r == 0x180e, r == 0x200b, r == 0x200e, r == 0x200f, r == 0xfeff,
			r >= 0x202a && r <= 0x202e, r >= 0x2060 && r <= 0x2064, r >= 0x2066 && r <= 0x2069,
			r >= 0xfff9 && r <= 0xfffb, r >= 0xe0000 && r <= 0xe007f:
			return -1
		}
		return r
	}, text)
}

func printableASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

// Width is the number of terminal cells that text takes. Colour codes take none.
func Width(text string) int {
	if printableASCII(text) {
		return len(text)
	}
	return ansi.StringWidth(text)
}

// Cut shortens text to at most cells, on a grapheme boundary, and marks the cut with "…".
func Cut(text string, cells int) string {
	// Accents take no cell, so without this one line could be of any length.
	if most := 64 * max(cells, 1); len(text) > most {
		text = CutBytes(text, most)
	}
	if Width(text) <= cells {
		return text
	}
	return ansi.Truncate(text, cells, "…")
}

// CutBytes shortens text to at most n bytes of whole characters, and marks the cut with "…".
func CutBytes(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return strings.ToValidUTF8(text[:max(0, n-len("…"))], "") + "…"
}

// Pad fills text with spaces up to cells.
func Pad(text string, cells int) string {
	return text + strings.Repeat(" ", max(0, cells-Width(text)))
}

// Count gives "1 session" or "2 sessions".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Age gives a length of time in its largest whole unit: "45s", "12m", "3h", "9d".
func Age(d time.Duration) string {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%ds", max(0, d/time.Second))
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh", d/time.Hour)
	}
	return fmt.Sprintf("%dd", d/(24*time.Hour))
}

// List joins the first few items, and counts the rest: "a, b and 3 more".
func List(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}

// OneOf gives "a, b or c" for two words or more.
func OneOf(words []string) string {
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " or " + words[last]
}
