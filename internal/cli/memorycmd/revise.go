package memorycmd

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

const (
	refHelp = "REF is a learning's id, the start of that, or its subject."
	pinHelp = "give it to the model at every start, and never let it expire"
)

// revising makes cmd apply a change to the learning that its one argument names.
func (a *app) revising(cmd *cobra.Command, change *memory.Change) *cobra.Command {
	cmd.Use, cmd.Long, cmd.Args = string(change.Action)+" REF", cmd.Long+"\n\n"+refHelp, ui.Takes("REF")
	return a.changingLearning(cmd, func(remembered *memory.Store, args []string) (memory.Outcome, error) {
		return remembered.Revise(args[0], *change)
	})
}

func wordFlags(cmd *cobra.Command, change *memory.Change) {
	cmd.Flags().StringVar(&change.Insight, "insight", "", "new words for what is true")
	cmd.Flags().StringVar(&change.Evidence, "evidence", "", "new words for how it is known")
	cmd.Flags().StringArrayVar(&change.Anchors, "anchor", nil, "replace its anchors with the code at `PATH[#SYMBOL|:L1-L2]`; may be repeated")
	cmd.Flags().BoolVar(&change.DropGone, "drop-missing", false, "let go of anchors whose code is gone")
}

func (a *app) confirmCommand() *cobra.Command {
	change := &memory.Change{Action: memory.Confirm}
	cmd := a.revising(&cobra.Command{
		Short: "Say that a learning still holds",
		Long: `Say that a learning still holds. It is anchored to its code as that now stands, or else its
expiry is renewed. Its confidence rises by 0.15, unless you replace its words.`,
		Example: `  session-orchestrator memory confirm "money is cents"
  session-orchestrator memory confirm 3142ec66 --insight "The limit is now 16." --anchor kiln.go:4`,
	}, change)
	wordFlags(cmd, change)
	return cmd
}

func (a *app) editCommand() *cobra.Command {
	change := &memory.Change{Action: memory.Edit}
	cmd := a.revising(&cobra.Command{
		Short: "Change a learning's words, anchors or pin",
		Long: `Change a learning's words, anchors or pin. Its confidence stays, and the old words
stay in "memory history". A new insight is taken to be about the code as it now stands.`,
		Example: `  session-orchestrator memory edit "package manager" --insight "Always use pnpm."
  session-orchestrator memory edit 3142ec66 --subject "shelf limit" --pin`,
		PreRunE: func(cmd *cobra.Command, _ []string) error {
			if strings.TrimSpace(change.Subject+change.Insight+change.Evidence) == "" && change.Anchors == nil && !change.DropGone && !change.Pin && !change.Unpin {
				return ui.UsageProblem(cmd, errors.New("there is nothing to change: give --subject, --insight or another of its flags"))
			}
			return nil
		},
	}, change)
	cmd.Flags().StringVar(&change.Subject, "subject", "", "new words for what it is about")
	wordFlags(cmd, change)
	cmd.Flags().BoolVar(&change.Pin, "pin", false, pinHelp)
	cmd.Flags().BoolVar(&change.Unpin, "unpin", false, "rank it with the others again")
	cmd.MarkFlagsMutuallyExclusive("pin", "unpin")
	return cmd
}

func (a *app) contradictCommand() *cobra.Command {
	return a.revising(&cobra.Command{
		Short:   "Say that a learning did not hold",
		Long:    "Say that a learning did not hold. Its confidence falls by 0.2; at 0.3 or less it is no longer shown.",
		Example: "  session-orchestrator memory contradict 3142ec66",
	}, &memory.Change{Action: memory.Contradict})
}

func (a *app) retireCommand() *cobra.Command {
	return a.revising(&cobra.Command{
		Short: "Take a learning out of use, and keep its text",
		Long: `Take a learning out of use: its confidence becomes 0. Its text stays, and "memory restore" undoes this.
Deleting its line from the ledger would not do it, since the journal still has the line.`,
		Example: `  session-orchestrator memory retire "package manager"`,
	}, &memory.Change{Action: memory.Retire})
}

func (a *app) restoreCommand() *cobra.Command {
	return a.revising(&cobra.Command{
		Short:   "Bring back a retired, expired or archived learning",
		Long:    "Bring back a retired, doubted, expired or archived learning, with the confidence that it last had while it was shown.",
		Example: `  session-orchestrator memory restore "package manager"`,
	}, &memory.Change{Action: memory.Restore})
}
