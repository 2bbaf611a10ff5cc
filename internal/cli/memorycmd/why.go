package memorycmd

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/search"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

func (a *app) whyCommand() *cobra.Command {
	var prompt string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "why REF [--prompt TEXT]",
		Short: "Explain why the model is or is not given a learning",
		Long: `Explain why the model is or is not given a learning: its state, its rank at a start in this folder,
the words that it shares with a prompt, and what changed in its code.

` + refHelp,
		Example: `  session-orchestrator memory why "money is cents"
  session-orchestrator memory why 3142ec66 --prompt "the totals are off by a cent"`,
		Args: ui.Takes("REF"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.readMemory(func(view *memory.View) error {
				entry, err := view.Find(args[0])
				if err != nil {
					return err
				}
				why := explanation{Entry: entry, start: view.WhyAtStart(entry), changes: memory.In(a.Env).Changes(cmd.Context(), entry), off: !a.Env.Config().Persistence}
				if cmd.Flags().Changed("prompt") {
					why.prompt = new(view.WhyAtPrompt(entry, prompt))
				}
				if !asJSON {
					return a.Print(a.whySheet(why))
				}
				record, err := a.whyRecord(why)
				if err != nil {
					return err
				}
				return a.PrintJSON(record)
			})
		},
	}
	cmd.Flags().StringVar(&prompt, "prompt", "", "also say whether a prompt with this `TEXT` would bring it")
	ui.JSONFlag(cmd, &asJSON)
	return cmd
}

type explanation struct {
	memory.Entry
	start   memory.AtStart
	prompt  *memory.AtPrompt
	changes []memory.CodeChange
	// off is true where persistence is.
	off bool
}

// idle says why no event gives the learning, or is empty if some may.
func (x explanation) idle() string {
	switch {
	case x.off:
		return "persistence is off in this project"
	case x.State == memory.Expired:
		return "it expired on " + x.Expires.UTC().Format(time.DateOnly)
	case x.State == memory.Elsewhere:
		return "its code is only on another branch"
	case x.State == memory.Doubted && x.Confidence == 0:
		return "it is retired"
	case x.State == memory.Doubted:
		return fmt.Sprintf("its confidence is %v, and that takes more than 0.3", x.Confidence)
	}
	return ""
}

func (x explanation) atStart() (given bool, reason string) {
	if reason = x.idle(); reason != "" {
		return false, reason
	}
	reason = fmt.Sprintf("rank %d of %d, and the model gets the first %d", x.start.Rank, x.start.Of, x.start.Due)
	switch {
	case x.Pinned:
		reason += "; it is pinned"
	case x.Stale():
		reason += "; a stale learning ranks below the fresh ones"
	case x.start.Nearness == memory.InFolder:
		reason += "; it is about this folder"
	case x.start.Nearness == memory.OnBranch:
		reason += "; it is about a file that this branch has changed"
	}
	if faded := hundredths(x.start.Score); faded < hundredths(x.Confidence) {
		reason += fmt.Sprintf("; age has faded its confidence of %v to %v", x.Confidence, faded)
	}
	return x.start.Rank <= x.start.Due, reason
}

func (x explanation) atPrompt() (given bool, reason string) {
	p := x.prompt
	strength := fmt.Sprintf("match number %d, of strength %.2f", p.Rank, math.Floor(p.Strength*100)/100)
	switch {
	case x.idle() != "":
		return false, x.idle()
	case p.Given:
		return true, strength + "; it comes unless the model has it already"
	case len(p.Words) == 0:
		return false, "it shares no word with the prompt"
	case p.Strength == 0:
		return false, "it shares fewer than two telling words with the prompt"
	case p.Strength < 1 && (p.Rank == 1 || p.Strength < search.Company):
		return false, strength + ", which chance explains; it takes 1"
	case p.Strength < 1 && p.Rank <= memory.PerPrompt:
		return false, fmt.Sprintf("%s; it takes 1, or %v beside a match that has 1", strength, search.Company)
	}
	return false, fmt.Sprintf("%s; a prompt brings only the best %d", strength, memory.PerPrompt)
}

func hundredths(number float64) float64 { return math.Round(number*100) / 100 }

func (a *app) whySheet(x explanation) string {
	verdict := func(given bool, reason string) string {
		if given {
			return "given: " + reason
		}
		return "not given: " + reason
	}
	s := sheet{app: a}
	s.add("id", x.ID)
	s.add("subject", x.Subject)
	s.add("origin", x.Origin)
	s.add("state", string(x.State)+x.Mark())
	s.add("at a start", verdict(x.atStart()))
	if x.prompt != nil {
		s.add("the prompt", verdict(x.atPrompt()))
		s.add("matched", strings.Join(x.prompt.Words, ", "))
	}
	if x.idle() == "" {
		s.add("comes with", strings.Join(x.Files, ", "))
	}
	s.addCode(x.Entry, x.changes)
	return s.String()
}

func (a *app) whyRecord(x explanation) (store.Object, error) {
	record, err := a.recordWithChanges(x.Entry, x.changes)
	if err != nil {
		return nil, err
	}
	given, reason := x.atStart()
	err = errors.Join(record.Set("rank", x.start.Rank), record.Set("active", x.start.Of), record.Set("score", hundredths(x.start.Score)),
		record.Set("given", given), record.Set("reason", reason))
	if x.prompt == nil {
		return record, err
	}
	type match struct {
		Given    bool     `json:"given"`
		Reason   string   `json:"reason"`
		Rank     int      `json:"rank"`
		Strength float64  `json:"strength"`
		Matched  []string `json:"matched_words"`
	}
	given, reason = x.atPrompt()
	return record, errors.Join(err, record.Set("prompt", match{given, reason, x.prompt.Rank, hundredths(x.prompt.Strength), append([]string{}, x.prompt.Words...)}))
}
