package memorycmd

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/internal/learn"
)

func (a *app) writingCommands() []*cobra.Command {
	return []*cobra.Command{
		a.addCommand(), a.confirmCommand(), a.contradictCommand(), a.forgetCommand(),
		a.reviewCommand(), a.shareCommand(), a.sweepCommand(),
	}
}

func (a *app) memoryWriter() (learn.Writer, error) {
	found, err := a.memoryProject()
	return learn.NewWriter(found, a.Env), err
}

func (a *app) addCommand() *cobra.Command {
	var draft learn.Draft
	var confidence float64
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
	flags.StringVar(&draft.Type, "type", learn.DefaultType, "its kind, such as convention, anti-pattern, recurring-issue or fragile-file")
	flags.StringVar(&draft.Evidence, "evidence", "", "how it is known")
	flags.Float64Var(&confidence, "confidence", learn.DefaultConfidence, "from 0 to 1; it is shown above 0.3")
	flags.StringArrayVar(&draft.Anchors, "anchor", nil, "tie it to the code at `PATH[:L1-L2]`; may be repeated")
	flags.StringArrayVar(&draft.Files, "file", nil, "recall it with the file or folder at `PATH`, whatever that holds; may be repeated")
	flags.StringVar(&draft.Supersedes, "supersedes", "", "retire the learning with this `ID`")
	return a.changingLearning(cmd, func(w learn.Writer, _ []string) (learn.Outcome, error) {
		if flags.Changed("confidence") {
			draft.Confidence = &confidence
		}
		return w.Add(draft)
	})
}

func (a *app) confirmCommand() *cobra.Command {
	var revision learn.Revision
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
	return a.changingLearning(cmd, func(w learn.Writer, args []string) (learn.Outcome, error) { return w.Confirm(args[0], revision) })
}

func (a *app) contradictCommand() *cobra.Command {
	return a.changingLearning(&cobra.Command{
		Use:     "contradict ID",
		Short:   "Say that a learning did not hold",
		Long:    "Say that a learning did not hold. Its confidence falls by 0.2; at 0.3 or less it is no longer shown.",
		Example: "  session-orchestrator memory contradict 3142ec66",
		Args:    ui.Takes("ID"),
	}, func(w learn.Writer, args []string) (learn.Outcome, error) { return w.Contradict(args[0]) })
}

func (a *app) forgetCommand() *cobra.Command {
	return a.changingLearning(&cobra.Command{
		Use:   "forget ID",
		Short: "Remove a learning's text for good",
		Long: `Remove a learning's text for good: from the ledger, the archive and their backups.
Its id stays as a tombstone, so that a merge cannot bring it back.`,
		Example: "  session-orchestrator memory forget 3142ec66",
		Args:    ui.Takes("ID"),
	}, func(w learn.Writer, args []string) (learn.Outcome, error) { return w.Forget(args[0]) })
}

// changingLearning makes cmd run a change to one learning, and report it.
func (a *app) changingLearning(cmd *cobra.Command, change func(learn.Writer, []string) (learn.Outcome, error)) *cobra.Command {
	var asJSON bool
	ui.JSONFlag(cmd, &asJSON)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		writer, err := a.memoryWriter()
		if err != nil {
			return err
		}
		outcome, err := change(writer, args)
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

func (a *app) outcomeText(outcome learn.Outcome) string {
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
