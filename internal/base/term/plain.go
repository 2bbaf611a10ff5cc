package term

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Plain is Scrub for a line that a program printed: its colour codes go whole.
func Plain(line string) string {
	if strings.Contains(line, "\x1b") {
		line = ansi.Strip(line)
	}
	return Scrub(line)
}
