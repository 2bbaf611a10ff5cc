package checkcmd

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/check"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/report"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
)

// checkView is the check for a terminal: the seventh line counts the findings, and each stands below it.
func (a *app) checkView(result *check.Result) string {
	screen := a.Screen
	var lines []string
	add := func(first, later, text string) {
		if home := a.Env.Dirs.Home + string(filepath.Separator); len(home) > 2 {
			text = strings.ReplaceAll(text, " "+home, " ~"+string(filepath.Separator))
		}
		wrapped := ui.WrapAtBlanks(text, max(screen.Columns-max(term.Width(first), term.Width(later)), 10))
		lines = append(lines, screen.Paint(term.Faint, first)+strings.Join(wrapped, "\n"+screen.Paint(term.Faint, later)))
	}
	lines = append(lines, screen.Paint(term.Strong, term.Cut(report.Title, screen.Columns)))
	for _, row := range result.Rows() {
		add("   ├── ", "   │   ", screen.Paint(term.Strong, row.Label+":")+" "+row.Text)
	}
	verdict := finding.Tally(result.Findings)
	if len(result.Findings) == 0 {
		verdict = screen.Paint(term.Good, verdict)
	}
	if len(result.Ignored) > 0 {
		verdict += screen.Paint(term.Faint, " (ignored: "+strings.Join(result.Ignored, ", ")+")")
	}
	add("   └── ", "       ", screen.Paint(term.Strong, "Session check:")+" "+verdict)
	findings := finding.BySeverity(result.Findings)
	if advice := slices.IndexFunc(findings, func(f finding.Finding) bool { return !f.Pressing() }); advice >= 0 {
		findings = append(findings[:advice], finding.Folded(findings[advice:])...) // a project may pin dozens of actions
	}
	for _, f := range findings {
		lines = append(lines, "")
		add("   ", "     ", f.Headline(screen)+" "+screen.Paint(term.Faint, "["+f.ID+"]"))
		add("     → ", "       ", f.Fix)
	}
	return strings.Join(lines, "\n")
}
