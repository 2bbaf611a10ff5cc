package telemetrycmd

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/charmbracelet/huh"
	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/internal/telemetry/consent"
	"github.com/sessionorchestrator/session-orchestrator/telemetry"
)

const answerByCommand = "answer with: session-orchestrator telemetry enable, or: session-orchestrator telemetry disable"

func (a *app) askCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "ask",
		Short:   "Put the telemetry question on this terminal",
		Long:    "Put the telemetry question on this terminal, even if it was put before. Esc and Ctrl-C change nothing.",
		Example: "  session-orchestrator telemetry ask",
		Args:    ui.Takes(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch standing := consent.Check(a.Env); {
			case !a.Interactive() || telemetry.InCI(a.Getenv):
				return &term.Problem{What: "the question needs a person at a terminal, outside CI", Next: answerByCommand}
			case !standing.Prompt && standing.State != telemetry.EnabledByConsent && standing.State != telemetry.DisabledByConsent:
				return &term.Problem{What: "not asking here: " + standing.WhyNotAsk(a.Env.Now), Next: "see: session-orchestrator telemetry status"}
			}
			consent.Claim(a.Env, consent.Attempt{Shown: true}) // so that no session asks after this
			return a.askConsent(cmd.Context())
		},
	}
}

// OfferConsent puts the question if this is the one time for it, and otherwise does nothing.
func OfferConsent(ctx context.Context, with *ui.App) error {
	a := &app{with}
	if !a.Interactive() || consent.Check(a.Env).WhyNotAsk(a.Env.Now) != "" || !consent.Claim(a.Env, consent.Attempt{Shown: true}) {
		return nil
	}
	fmt.Fprintln(a.Out)
	return a.askConsent(ctx)
}

func (a *app) askConsent(ctx context.Context) error {
	question := consent.QuestionFor(a.Env)
	ask := a.askByForm
	if a.Getenv("TERM") == "dumb" { // huh's own plain mode answers by itself at the end of the input
		ask = a.askByLine
	}
	answer, err := ask(ctx, question)
	if err == nil && answer != "" {
		err = a.storeAnswer(answer)
	}
	if err != nil {
		return err
	}
	return a.Print(question.Confirmation(answer))
}

func (a *app) askByForm(ctx context.Context, question consent.Question) (telemetry.Answer, error) {
	// The text goes above the form: inside, it would push the answers off a small screen, and vanish with them.
	text := a.Screen.Paint(term.Strong, question.Title) + "\n" + strings.Join(question.Facts, "\n")
	fmt.Fprintf(a.Out, "%s\n\n", ansi.Wrap(text, min(a.Screen.Columns, 100), ""))

	var answer telemetry.Answer // huh always selects a row, so the first is no answer
	choice := huh.NewSelect[telemetry.Answer]().Value(&answer).Title(question.Header).
		Options(
			huh.NewOption(question.Placeholder(), telemetry.Answer("")),
			huh.NewOption(question.No.Label, telemetry.Denied),
			huh.NewOption(question.Yes.Label, telemetry.Granted),
		).
		Validate(func(chosen telemetry.Answer) error {
			if chosen == "" {
				return errors.New(strings.Trim(question.Placeholder(), "()"))
			}
			return nil
		})
	answered, err := a.RunForm(ctx, choice)
	if err != nil {
		return "", &term.Problem{What: "the question could not be shown: " + err.Error(), Next: answerByCommand, Err: err}
	}
	if !answered {
		return "", nil
	}
	return answer, nil
}

func (a *app) askByLine(_ context.Context, question consent.Question) (telemetry.Answer, error) {
	fmt.Fprintln(a.Out, question.Numbered())
	for lines := bufio.NewReader(a.In); ; {
		fmt.Fprint(a.Out, "1/2: ")
		line, err := lines.ReadString('\n')
		if ended := err != nil || strings.Contains(line, "\x1b"); ended {
			return "", a.Print("\n")
		}
		if answer := consent.Typed("telemetry " + strings.TrimSpace(line)); answer != "" {
			return answer, nil
		}
	}
}
