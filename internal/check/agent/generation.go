package agent

import (
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/check/probe"
)

// Generation is the number in a GPT model's name: 5.6 in gpt-5.6-codex.
type Generation struct{ major, minor int }

// GenerationOf reports false for a model that is not named gpt-N.
func GenerationOf(model string) (Generation, bool) {
	number, named := strings.CutPrefix(strings.ToLower(model), "gpt-")
	major, rest, numbered := probe.CutNumber(number)
	generation := Generation{major: major}
	if minor, ok := strings.CutPrefix(rest, "."); ok {
		generation.minor, _, _ = probe.CutNumber(minor)
	}
	return generation, named && numbered
}

// AtLeast compares part by part, so that 5.10 comes after 5.6.
func (g Generation) AtLeast(major, minor int) bool {
	return g.major > major || g.major == major && g.minor >= minor
}
