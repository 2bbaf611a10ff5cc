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
		a.addCommand(), a.confirmCommand(), a.contradictCommand(), a.editCommand(), a.retireCommand(), a.restoreCommand(), a.forgetCommand(),
		a.reviewCommand(), a.shareCommand(), a.sweepCommand(),
	}
}

func (a *app) addCommand() *cobra.Command {
	var draft memory.Draft
	var private, user bool
	cmd := &cobra.Command{
		Use:   "add --subject S --insight I",
		Short: "Save a learning for later sessions",
		Long: `Save a learning for later sessions. Secrets in it are masked. When piped, this prints the id alone.

A learning with an anchor holds until that code changes, and one that names files or
identifiers of the project until one of those is gone. Any other expires.
With the type and subject of a known learning, the same insight confirms it. Another
replaces its words, which stay in "memory history", and raises no confidence.

A learning is the project's: all worktrees of this clone have it, and the team
after "memory share". No git command short of deleting .git loses it.`,
		Example: `  session-orchestrator memory add --subject "money is cents" --insight "Amounts are whole cents, never floats."
  session-orchestrator memory add --type fragile-file --subject "retry loop" --insight "It must not sleep under the lock." --anchor store/lock.go#Lock
  session-orchestrator memory add --user --pin --subject "answers" --insight "Keep them short."`,
		Args: ui.Takes(),
	}
	flags := cmd.Flags()
	flags.StringVar(&draft.Subject, "subject", "", "what it is about, in a few words")
	flags.StringVar(&draft.Insight, "insight", "", "what is true, and why")
	flags.StringVar(&draft.Type, "type", memory.DefaultType, "its kind, such as convention, anti-pattern, recurring-issue or fragile-file")
	flags.StringVar(&draft.Evidence, "evidence", "", "how it is known")
	flags.Float64Var(&draft.Confidence, "confidence", memory.DefaultConfidence, "from 0 to 1; it is shown above 0.3")
	flags.StringArrayVar(&draft.Anchors, "anchor", nil, "tie it to the code at `PATH[#SYMBOL|:L1-L2]`; may be repeated")
	flags.StringArrayVar(&draft.Files, "file", nil, "recall it with the file or folder at `PATH`, whatever that holds; may be repeated")
	flags.StringVar(&draft.Supersedes, "supersedes", "", "retire the learning that this `REF` names")
	flags.BoolVar(&private, "private", false, "keep it in this clone, and never share it")
	flags.BoolVar(&user, "user", false, "keep it for all your projects")
	flags.BoolVar(&draft.Pinned, "pin", false, pinHelp)
	cmd.MarkFlagsMutuallyExclusive("private", "user")
	return a.changingLearning(cmd, func(remembered *memory.Store, _ []string) (memory.Outcome, error) {
		if private {
			draft.Scope = memory.Private
		} else if user {
			draft.Scope = memory.User
		}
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

// changingLearning makes cmd run a change to one learning, and report it.
func (a *app) changingLearning(cmd *cobra.Command, change func(*memory.Store, []string) (memory.Outcome, error)) *cobra.Command {
	var asJSON bool
	ui.JSONFlag(cmd, &asJSON)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		outcome, err := change(memory.In(a.Env), args)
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
	lines := []string{text + a.tags(outcome.Scope, outcome.Pinned)}
	for _, anchor := range outcome.Anchors {
		lines = append(lines, "  anchored to "+term.Inert(anchor.String()))
	}
	if len(outcome.Watching) > 0 {
		lines = append(lines, "  watching "+term.Inert(term.List(outcome.Watching, 6)))
	}
	return strings.Join(lines, "\n")
}

func (a *app) warnAll(notes []string) {
	for _, note := range notes {
		a.Warn(errors.New(note))
	}
}
