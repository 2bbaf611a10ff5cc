package term

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Plain is Scrub for a line that a program printed: its colour codes go whole.
func Plain(line string) string { return Scrub(Uncoloured(line)) }

// Uncoloured is text without its colour codes, and otherwise as it is.
func Uncoloured(text string) string {
	if strings.Contains(text, "\x1b") {
		return ansi.Strip(text)
	}
	return text
}
