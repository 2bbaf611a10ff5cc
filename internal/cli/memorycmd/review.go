package memorycmd

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/huh"
	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

func (a *app) reviewCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "review",
		Short: "Go through the stale and the expired learnings",
		Long: `Go through the stale and the expired learnings: keep, re-anchor, reword or drop each.
Every answer is saved at once, and Esc ends the review. Without a terminal, this only lists them.`,
		Example: "  session-orchestrator memory review",
		Args:    ui.Takes(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			var due []memory.Entry
			err := a.readMemory(func(view *memory.View) error {
				due = slices.DeleteFunc(view.List(true), func(e memory.Entry) bool {
					return e.State != memory.Expired && (e.State != memory.Active || !e.Stale())
				})
				return nil
			})
			if err != nil {
				return err
			}
			if !asJSON && len(due) == 0 {
				return a.Print("nothing to review: no learning is stale or expired")
			}
			switch {
			case asJSON:
				return a.printWithChanges(cmd.Context(), due)
			case !a.Interactive() || a.Getenv("TERM") == "dumb":
				return a.Print(a.reviewList(cmd.Context(), due))
			}
			return a.review(cmd.Context(), due)
		},
	}
	ui.JSONFlag(cmd, &asJSON)
	return cmd
}

// mostLines is how much of a change in the code a review shows.
const mostLines = 10

// verdict is a reviewer's answer about one learning.
type verdict int

const (
	skipLearning verdict = iota
	keepLearning
	reanchorLearning
	rewordLearning
	dropLearning
)

func (a *app) review(ctx context.Context, due []memory.Entry) error {
	remembered, err := a.store()
	if err != nil {
		return err
	}
	settled := 0
	for i := 0; i < len(due); {
		var chosen verdict
		answered, err := a.RunForm(ctx, a.verdictField(ctx, due[i], fmt.Sprintf("%d of %d", i+1, len(due)), &chosen))
		if err != nil {
			return err
		}
		if !answered {
			break
		}
		if chosen == skipLearning {
			i++
			continue
		}
		// After a refusal, or an Esc in a second question, the same learning is put again.
		if outcome, err := a.settle(ctx, remembered, due[i], chosen); err != nil {
			a.Warn(err)
		} else if outcome.ID != "" {
			fmt.Fprintln(a.Out, a.outcomeText(outcome))
			a.warnAll(outcome.Notes)
			i, settled = i+1, settled+1
		}
	}
	return a.Print(fmt.Sprintf("settled %d of %s", settled, term.Count(len(due), "learning")))
}

// verdictField starts on the answer that changes nothing.
func (a *app) verdictField(ctx context.Context, entry memory.Entry, position string, chosen *verdict) huh.Field {
	keep := "Keep       it still holds: renew it"
	switch entry.Freshness {
	case anchor.Changed:
		keep = "Keep       it still holds for the code as it is now"
	case anchor.Missing:
		keep = "Keep       it still holds without the code that is gone"
	}
	return huh.NewSelect[verdict]().Value(chosen).
		Title(fmt.Sprintf("%s: %s (%s, %s)", position, term.Cut(term.Scrub(entry.Title()), 60), entry.Figure(), term.Cut(term.Scrub(entry.Kind()), 30))).
		Description(strings.Join(a.reviewFacts(ctx, entry), "\n")+"\n").
		Options(
			huh.NewOption("Skip       decide later", skipLearning),
			huh.NewOption(keep, keepLearning),
			huh.NewOption("Re-anchor  tie it to other code", reanchorLearning),
			huh.NewOption("Reword     say what is true now", rewordLearning),
			huh.NewOption("Drop       it no longer holds", dropLearning),
		)
}

// reviewFacts are the insight, why it is due, and the start of the first piece of code that changed.
func (a *app) reviewFacts(ctx context.Context, entry memory.Entry) []string {
	var facts []string
	if entry.Insight != "" {
		facts = append(facts, term.Cut(term.Scrub(entry.Insight), 300), "")
	}
	if entry.State == memory.Expired {
		facts = append(facts, a.Screen.Paint(term.Warn, "expired")+" on "+entry.Expires.UTC().Format(time.DateOnly))
	}
	changes := memory.In(a.Env).Changes(ctx, entry)
	for i, change := range changes[:min(len(changes), 3)] {
		if i > 0 {
			change.Lines = nil
		}
		facts = append(facts, a.changeLines(change, mostLines)...)
	}
	return facts
}

// reviewList is all that a review gives without a terminal.
func (a *app) reviewList(ctx context.Context, due []memory.Entry) string {
	const mostShown = 20
	var text strings.Builder
	text.WriteString(a.learningsTable(due))
	for _, entry := range due[:min(len(due), mostShown)] {
		for i, change := range memory.In(a.Env).Changes(ctx, entry) {
			if i == 0 {
				fmt.Fprintf(&text, "\n%s  %s\n", a.shortID(entry), term.Cut(term.Inert(entry.Title()), 200))
			}
			fmt.Fprintln(&text, strings.Join(a.changeLines(change, mostLines), "\n"))
		}
	}
	return text.String() + "\nsettle each with: session-orchestrator memory confirm|edit|retire REF"
}

func (a *app) printWithChanges(ctx context.Context, due []memory.Entry) error {
	records := make([]store.Object, len(due))
	for i, entry := range due {
		var err error
		if records[i], err = a.recordWithChanges(entry, memory.In(a.Env).Changes(ctx, entry)); err != nil {
			return err
		}
	}
	return a.PrintJSON(records)
}

// settle returns no outcome when a second question was left unanswered.
func (a *app) settle(ctx context.Context, remembered *memory.Store, entry memory.Entry, chosen verdict) (memory.Outcome, error) {
	revision := memory.Change{Action: memory.Confirm, DropGone: true}
	switch chosen {
	case dropLearning:
		revision.Action = memory.Retire
	case reanchorLearning:
		place, err := a.askLine(ctx, "Where is the code? PATH or PATH:12-20", "")
		if place == "" {
			return memory.Outcome{}, err
		}
		revision.Anchors = []string{place}
	case rewordLearning:
		words, err := a.askLine(ctx, "What is true now? Ctrl-U clears the line", term.Scrub(entry.Insight))
		if words == "" {
			return memory.Outcome{}, err
		}
		revision.Insight = words
	}
	return remembered.Revise(entry.ID, revision)
}

// askLine returns "" for no answer.
func (a *app) askLine(ctx context.Context, question, text string) (string, error) {
	if answered, err := a.RunForm(ctx, huh.NewInput().Title(question).Value(&text)); !answered {
		return "", err
	}
	return strings.TrimSpace(text), nil
}
