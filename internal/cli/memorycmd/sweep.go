package memorycmd

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

func (a *app) sweepCommand() *cobra.Command {
	var dryRun, asJSON bool
	cmd := &cobra.Command{
		Use:   "sweep",
		Short: "Move the learnings that are of no more use to the archive",
		Long: `Move to learnings-archive.jsonl the learnings that expired over 14 days ago, that have no
confidence left, or that repeat another. "memory restore" brings one back.
First it starts to watch the files and identifiers that older learnings name, which keeps those from expiring.
This sets the banner's "last cleanup".`,
		Example: "  session-orchestrator memory sweep --dry-run",
		Args:    ui.Takes(),
		RunE: func(*cobra.Command, []string) error {
			remembered, err := a.store()
			if err != nil {
				return err
			}
			sweep, err := remembered.Sweep(dryRun)
			if err != nil {
				return err
			}
			defer a.warnAll(sweep.Notes)
			if asJSON {
				return a.PrintJSON(sweep)
			}
			return a.Print(a.sweepText(sweep, dryRun))
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only say what would be archived")
	ui.JSONFlag(cmd, &asJSON)
	return cmd
}

func (a *app) sweepText(sweep memory.Sweep, dryRun bool) string {
	const mostListed = 20
	text := "archived "
	if dryRun {
		text = "would archive "
	}
	text += term.Count(len(sweep.Archived), "learning") + "\n"
	if len(sweep.Archived) == 0 {
		text = "nothing to archive\n"
	}
	var rows [][]string
	for _, l := range sweep.Archived[:min(len(sweep.Archived), mostListed)] {
		rows = append(rows, []string{"  " + l.Reason, term.Cut(term.Inert(cmp.Or(l.Subject, l.ID)), 200)})
	}
	text += a.Screen.Table(nil, rows)
	if len(sweep.Archived) > mostListed {
		text += fmt.Sprintf("  and %d more\n", len(sweep.Archived)-mostListed)
	}
	if sweep.Watched > 0 {
		text += fmt.Sprintf("%s the files and identifiers named by %s\n", map[bool]string{false: "now watching", true: "would watch"}[dryRun], term.Count(sweep.Watched, "learning"))
	}
	if sweep.Waiting > 0 {
		text += fmt.Sprintf("kept %s that expired in the last %d days; renew with: session-orchestrator memory review", term.Count(sweep.Waiting, "learning"), memory.GraceDays)
	}
	return text
}
