package pastcmd

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
)

func (a *app) promptsCommand() *cobra.Command {
	var since string
	cmd := &cobra.Command{
		Use:   "prompts",
		Short: "Print what you typed in this project, the oldest first",
		Long: `Print what you typed, and nothing else: no answers, tool results, injected context
or slash commands. A prompt's further lines are indented. --json adds the time
and the session of each.`,
		Example: `  session-orchestrator past prompts --since 30d
  session-orchestrator past prompts --since 2026-03-01 --json`,
		Args: ui.Takes(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			from, err := parseSince(since, a.Env.Now)
			if err != nil {
				return ui.UsageProblem(cmd, err)
			}
			prompts, err := a.open().Prompts(from, a.query.AllProjects)
			switch {
			case err != nil:
				return err
			case a.asJSON:
				return a.PrintJSON(prompts)
			case len(prompts) == 0:
				a.Warn(&term.Problem{What: "there are no prompts" + a.where(), Next: "see the sessions with: session-orchestrator past list --all-projects"})
			}
			var text strings.Builder
			for _, prompt := range prompts {
				if a.Screen.Terminal {
					text.WriteString(a.Screen.Paint(term.Faint, localTime(prompt.At)) + "  ")
				}
				text.WriteString(indented(prompt.Text) + "\n")
			}
			return a.Print(text.String())
		},
	}
	cmd.Flags().StringVar(&since, "since", "", "only since `D`: a length of time such as 12h, 7d or 2w, or a date such as 2026-03-01")
	return a.withFlags(cmd)
}

func parseSince(text string, now time.Time) (time.Time, error) {
	const day, longest = 24 * time.Hour, 36_500
	if at, ok := store.ParseTime(text); ok || text == "" {
		return at, nil
	}
	length := strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(text, " ", "")), "ago")
	if ago, err := time.ParseDuration(length); err == nil && ago >= 0 {
		return now.Add(-ago), nil
	}
	number := strings.TrimRight(length, "abcdefghijklmnopqrstuvwxyz")
	unit := map[string]time.Duration{"hour": time.Hour, "": day, "d": day, "day": day, "w": 7 * day, "week": 7 * day, "month": 30 * day}[strings.TrimSuffix(length[len(number):], "s")]
	count, err := strconv.ParseFloat(number, 64)
	if err != nil || unit == 0 || !(count >= 0) {
		return time.Time{}, fmt.Errorf("--since is %q, but must be a length of time such as 12h, 7d or 2w, or a date such as 2026-03-01", text)
	}
	return now.Add(-time.Duration(min(count*float64(unit), float64(longest*day)))), nil
}
