package memorycmd

import (
	"errors"
	"fmt"

	"github.com/charmbracelet/huh"
	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

func (a *app) forgetCommand() *cobra.Command {
	var all, yes bool
	cmd := a.revising(&cobra.Command{
		Short: "Remove a learning's text for good",
		Long: `Remove a learning's text for good: from the ledger, the journal, the archive, their backups and
the caches. Its id stays as a tombstone, so that a merge cannot bring it back. You are told where git still holds the text.

With --all, do that to every learning of this project, after asking. Your --user learnings stay.`,
		Example: `  session-orchestrator memory forget 3142ec66
  session-orchestrator memory forget --all`,
	}, &memory.Change{Action: memory.Forget})
	cmd.Flags().BoolVar(&all, "all", false, "forget every learning of this project, the private ones too")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "with --all, do not ask")
	takesRef, forgetOne := cmd.Args, cmd.RunE
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if all {
			return ui.Takes()(cmd, args)
		}
		return takesRef(cmd, args)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if all {
			return a.forgetAll(cmd, yes)
		}
		return forgetOne(cmd, args)
	}
	return cmd
}

func (a *app) forgetAll(cmd *cobra.Command, yes bool) error {
	remembered, err := a.store()
	if err != nil {
		return err
	}
	if found, ok := a.Env.Project(); ok && !yes {
		if !a.Interactive() {
			return &term.Problem{What: "forgetting all cannot be undone, and there is no terminal to ask on", Next: "if you mean it, add --yes"}
		}
		question := huh.NewConfirm().Value(&yes).Title(fmt.Sprintf("Forget every learning of %s?", term.Scrub(found.Main))).
			Description("This cannot be undone. If they are shared, your next commit forgets them for the team too.")
		if answered, err := a.RunForm(cmd.Context(), question); err != nil {
			return err
		} else if !answered || !yes {
			return errors.New("nothing was forgotten")
		}
	}
	emptying, err := remembered.ForgetAll()
	if err != nil {
		return err
	}
	defer a.warnAll(emptying.Notes)
	if asJSON, _ := cmd.Flags().GetBool("json"); asJSON {
		return a.PrintJSON(emptying)
	}
	return a.Print("forgot " + term.Count(emptying.Forgotten, "learning"))
}
