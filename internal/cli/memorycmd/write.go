package memorycmd

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

func (a *app) writingCommands() []*cobra.Command {
	return []*cobra.Command{
		a.addCommand(), a.confirmCommand(), a.contradictCommand(), a.forgetCommand(),
		a.reviewCommand(), a.shareCommand(), a.sweepCommand(),
	}
}

func (a *app) addCommand() *cobra.Command {
	var draft memory.Draft
	cmd := &cobra.Command{
		Use:   "add --subject S --insight I",
		Short: "Save a learning for later sessions",
		Long: `Save a learning for later sessions. Secrets in it are masked. When piped, this prints the id alone.

A learning with an anchor holds until that code changes; one without expires.
Adding a type and subject that are known confirms that learning, in the new words.`,
		Example: `  session-orchestrator memory add --subject "money is cents" --insight "Amounts are whole cents, never floats."
  session-orchestrator memory add --type fragile-file --subject "retry loop" --insight "It must not sleep under the lock." --anchor store/lock.go:28-41`,
		Args: ui.Takes(),
	}
	flags := cmd.Flags()
	flags.StringVar(&draft.Subject, "subject", "", "what it is about, in a few words")
	flags.StringVar(&draft.Insight, "insight", "", "what is true, and why")
	flags.StringVar(&draft.Type, "type", memory.DefaultType, "its kind, such as convention, anti-pattern, recurring-issue or fragile-file")
	flags.StringVar(&draft.Evidence, "evidence", "", "how it is known")
	flags.Float64Var(&draft.Confidence, "confidence", memory.DefaultConfidence, "from 0 to 1; it is shown above 0.3")
	flags.StringArrayVar(&draft.Anchors, "anchor", nil, "tie it to the code at `PATH[:L1-L2]`; may be repeated")
	flags.StringArrayVar(&draft.Files, "file", nil, "recall it with the file or folder at `PATH`, whatever that holds; may be repeated")
	flags.StringVar(&draft.Supersedes, "supersedes", "", "retire the learning with this `ID`")
	return a.changingLearning(cmd, func(remembered *memory.Store, _ []string) (memory.Outcome, error) {
		if !flags.Changed("confidence") {
			draft.Confidence = 0
		} else if draft.Confidence == 0 {
			draft.Confidence = math.SmallestNonzeroFloat64 // stored as 0, where 0 itself asks for the default
		}
		outcomes, err := remembered.Save([]memory.Draft{draft}, memory.SaveOptions{})
		if err != nil {
			return memory.Outcome{}, err
		}
		return outcomes[0], nil
	})
}

func (a *app) confirmCommand() *cobra.Command {
	revision := memory.Change{Action: memory.Confirm}
	cmd := &cobra.Command{
		Use:   "confirm ID",
		Short: "Say that a learning still holds",
		Long: `Say that a learning still holds. Its confidence rises by 0.15, and it is anchored
to its code as that now stands, or else its expiry is renewed.`,
		Example: `  session-orchestrator memory confirm 3142ec66
  session-orchestrator memory confirm 3142ec66 --insight "The limit is now 16." --anchor kiln.go:4`,
		Args: ui.Takes("ID"),
	}
	cmd.Flags().StringVar(&revision.Insight, "insight", "", "new words for what is true")
	cmd.Flags().StringVar(&revision.Evidence, "evidence", "", "new words for how it is known")
	cmd.Flags().StringArrayVar(&revision.Anchors, "anchor", nil, "replace its anchors with the code at `PATH[:L1-L2]`; may be repeated")
	cmd.Flags().BoolVar(&revision.DropGone, "drop-missing", false, "let go of anchors whose code is gone")
	return a.changingLearning(cmd, func(remembered *memory.Store, args []string) (memory.Outcome, error) {
		return remembered.Revise(args[0], revision)
	})
}

func (a *app) contradictCommand() *cobra.Command {
	return a.changingLearning(&cobra.Command{
		Use:     "contradict ID",
		Short:   "Say that a learning did not hold",
		Long:    "Say that a learning did not hold. Its confidence falls by 0.2; at 0.3 or less it is no longer shown.",
		Example: "  session-orchestrator memory contradict 3142ec66",
		Args:    ui.Takes("ID"),
	}, func(remembered *memory.Store, args []string) (memory.Outcome, error) {
		return remembered.Revise(args[0], memory.Change{Action: memory.Contradict})
	})
}

func (a *app) forgetCommand() *cobra.Command {
	return a.changingLearning(&cobra.Command{
		Use:   "forget ID",
		Short: "Remove a learning's text for good",
		Long: `Remove a learning's text for good: from the ledger, the archive and their backups.
Its id stays as a tombstone, so that a merge cannot bring it back.`,
		Example: "  session-orchestrator memory forget 3142ec66",
		Args:    ui.Takes("ID"),
	}, func(remembered *memory.Store, args []string) (memory.Outcome, error) {
		return remembered.Revise(args[0], memory.Change{Action: memory.Forget})
	})
}

// changingLearning makes cmd run a change to one learning, and report it.
func (a *app) changingLearning(cmd *cobra.Command, change func(*memory.Store, []string) (memory.Outcome, error)) *cobra.Command {
	var asJSON bool
	ui.JSONFlag(cmd, &asJSON)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		remembered, err := a.store()
		if err != nil {
			return err
		}
		outcome, err := change(remembered, args)
		if err != nil {
			return err
		}
		defer a.warnAll(outcome.Notes)
		switch {
		case asJSON:
			return a.PrintJSON(outcome)
		case cmd.Name() == "add" && !a.Screen.Terminal:
			return a.Print(term.Inert(outcome.ID))
		}
		return a.Print(a.outcomeText(outcome))
	}
	return cmd
}

func (a *app) outcomeText(outcome memory.Outcome) string {
	text := outcome.Action + " " + a.Screen.Paint(term.Faint, term.Inert(outcome.ID))
	if outcome.Subject != "" {
		text += fmt.Sprintf(": %s (confidence %v)", a.Screen.Paint(term.Strong, term.Cut(term.Inert(outcome.Subject), 80)), outcome.Confidence)
	}
	lines := []string{text}
	for _, anchor := range outcome.Anchors {
		lines = append(lines, "  anchored to "+term.Inert(anchor.String()))
	}
	return strings.Join(lines, "\n")
}

func (a *app) warnAll(notes []string) {
	for _, note := range notes {
		a.Warn(errors.New(note))
	}
}
