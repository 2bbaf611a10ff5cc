package header

import (
	"strconv"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

const (
	// hostMargin is the indent of a hook's message, which is 5 in Claude Code, and one cell to spare.
	hostMargin = 6
	// hostPrefix is what stands before its first line: "SessionStart:startup says: ".
	hostPrefix = 27
	// maxColumns keeps the rule from eating the message's budget.
	maxColumns = 400
)

// InHost returns the header as plain text for a hook's message, within the host's COLUMNS, or else 80.
func InHost(facts Facts, getenv func(string) string) string {
	columns, err := strconv.Atoi(strings.TrimSpace(getenv("COLUMNS")))
	if err != nil || columns <= 0 {
		columns = 80
	}
	width := max(1, min(columns, maxColumns)-hostMargin)
	text := strings.TrimRight(Draw(facts, Look{Columns: width}), "\n")
	if top, _, _ := strings.Cut(text, "\n"); hostPrefix+term.Width(top) > width {
		return "\n" + text
	}
	return text
}
