package memorycmd

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
)

func (a *app) shareCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "share",
		Short: "Let git carry the learnings to the team",
		Long: `Make the learnings a tracked file that merges without conflicts, and stage it.
Sessions, the archive and private learnings stay here. Nothing is committed or pushed.
Run it again to add what the file lacks, such as what was saved on another branch.`,
		Example: `  session-orchestrator memory share && git commit -m "Share the project's learnings"`,
		Args:    ui.Takes(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			remembered, err := a.store()
			if err != nil {
				return err
			}
			sharing, err := remembered.Share(cmd.Context())
			if err != nil {
				return err
			}
			defer a.warnAll(sharing.Notes)
			if asJSON {
				return a.PrintJSON(sharing)
			}
			return a.Print(fmt.Sprintf("staged %s for the team; sessions stay private\n  %s\nlook them over with: git diff --cached, and then commit",
				term.Count(sharing.Learnings, "learning"), strings.Join(sharing.Files, "\n  ")))
		},
	}
	ui.JSONFlag(cmd, &asJSON)
	return cmd
}
