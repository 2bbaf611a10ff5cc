package finding

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

// AllClear is the verdict where there is no finding.
const AllClear = "all clear"

// look is how a severity is shown.
type look struct {
	rank       int
	sign, noun string
	style      term.Style
}

func (s Severity) look() look {
	switch s {
	case Error:
		return look{0, "✖", "error", term.Bad}
	case Warning:
		return look{1, "⚠", "warning", term.Warn}
	default:
		return look{2, "ℹ", "suggestion", term.Accent}
	}
}

// Headline is the text after a sign for the severity, which replaces any that the text has.
func (f Finding) Headline(screen term.Screen) string {
	look := f.Severity.look()
	return screen.Paint(look.style, look.sign) + " " + strings.TrimLeft(f.Text, "⚠ℹ ")
}

// BySeverity returns the findings with the errors first and the advice last.
func BySeverity(findings []Finding) []Finding {
	return slices.SortedStableFunc(slices.Values(findings), func(a, b Finding) int {
		return a.Severity.look().rank - b.Severity.look().rank
	})
}

// Tally counts the findings by severity: "1 error, 2 warnings, 1 suggestion".
func Tally(findings []Finding) string {
	counts := map[Severity]int{}
	for _, f := range findings {
		counts[f.Severity]++
	}
	var parts []string
	for _, severity := range []Severity{Error, Warning, Advice} {
		if counts[severity] > 0 {
			parts = append(parts, term.Count(counts[severity], severity.look().noun))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), AllClear)
}
