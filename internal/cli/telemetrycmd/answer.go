package telemetrycmd

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/internal/telemetry/consent"
	"github.com/sessionorchestrator/session-orchestrator/telemetry"
)

// statusNotSaved is the exit status when an answer could not be written.
const statusNotSaved = 2

func (a *app) enableCommand() *cobra.Command {
	return a.answerCommand("enable", "Say yes to one anonymous usage record per session", telemetry.Granted, a.tellEnabled)
}

func (a *app) disableCommand() *cobra.Command {
	return a.answerCommand("disable", "Say no, and delete the id and all records", telemetry.Denied, a.tellDisabled)
}

func (a *app) resetCommand() *cobra.Command {
	return a.answerCommand("reset", "Forget the answer, and delete the id and all records", "", a.tellReset)
}

// answerCommand stores answer. tell returns the lines to print, and warnings that hold for --json too.
func (a *app) answerCommand(name, short string, answer telemetry.Answer, tell func(*consent.Standing) (lines, warnings []string)) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     name,
		Short:   short,
		Long:    short + ". It holds for this user, in every project.\nThe exit status is 2 if it could not be saved.",
		Example: "  session-orchestrator telemetry " + name,
		Args:    ui.Takes(),
		RunE: func(*cobra.Command, []string) error {
			if err := a.storeAnswer(answer); err != nil {
				return err
			}
			standing := consent.Check(a.Env)
			lines, warnings := tell(standing)
			if !asJSON {
				return a.Print(strings.Join(append(lines, warnings...), "\n"))
			}
			for _, warning := range warnings {
				fmt.Fprintln(a.Err, warning)
			}
			return a.PrintJSON(struct {
				Consent *telemetry.Answer `json:"consent"`
				State   telemetry.State   `json:"effective_state"`
				Send    bool              `json:"send"`
				Reason  string            `json:"reason"`
			}{nullIfEmpty(answer), standing.State, standing.Send, standing.Reason})
		},
	}
	ui.JSONFlag(cmd, &asJSON)
	return cmd
}

func (a *app) storeAnswer(answer telemetry.Answer) error {
	backup, err := consent.Store(a.Env, answer)
	if backup != "" {
		a.Warn(fmt.Errorf("telemetry.json was corrupt; a copy is kept as %s", backup))
	}
	if err == nil {
		return nil
	}
	next := "mend that and try again; meanwhile DO_NOT_TRACK=1 keeps telemetry off"
	return &ui.ExitError{Status: statusNotSaved, Err: &term.Problem{What: "could not save the answer: " + err.Error(), Next: next, Err: err}}
}

func (a *app) tellEnabled(standing *consent.Standing) (lines, warnings []string) {
	if !standing.Send {
		a.Warn(fmt.Errorf("nothing is recorded or sent here: %s", standing.Reason))
	}
	if consent.NodePluginInstalled(a.Env) {
		warnings = []string{"This yes also covers the Node plugin of the same name, which is installed here and uploads its own records to its maker."}
	}
	return []string{fmt.Sprintf("Telemetry enabled (consent granted). Effective state: %s.", standing.State), "Endpoint: " + a.describeEndpoint()}, warnings
}

func (a *app) tellDisabled(standing *consent.Standing) (lines, warnings []string) {
	if warnings = a.overrides(); len(warnings) == 0 {
		return []string{"Telemetry disabled (consent denied). Nothing will be sent."}, nil
	}
	return []string{fmt.Sprintf("Consent denied, and the id and all records are deleted. Effective state: %s.", standing.State)}, warnings
}

func (a *app) tellReset(*consent.Standing) (lines, warnings []string) {
	return []string{"The telemetry answer is forgotten, and the id and all records are deleted. The question may be put again."}, a.overrides()
}

// overrides names each switch that beats a stored answer, also one that an opt-out hides just now.
func (a *app) overrides() []string {
	var lines []string
	meddling := consent.MeddlingIn(a.Env)
	if meddling.Off != "" {
		return []string{term.Scrub(meddling.Off) + ". So that the answer reaches your own settings, give it again in a terminal of your own."}
	}
	if a.Getenv("SO_TELEMETRY") == "1" && !meddling.Ignores("SO_TELEMETRY") {
		lines = append(lines, "SO_TELEMETRY=1 still turns telemetry on. To stop that, unset the variable.")
	}
	if owner := a.Env.Owner(); owner.Fleet {
		lines = append(lines, "Fleet mode still turns telemetry on. To stop that, set telemetry.enabled to false in "+term.Scrub(owner.File))
	}
	return lines
}

func (a *app) describeEndpoint() string {
	to, err := consent.DestinationOf(a.Env)
	switch {
	case err != nil:
		return "(unusable, so records stay on this machine) " + term.Scrub(err.Error())
	case to.URL == nil:
		return "(none, so records stay on this machine)"
	}
	return to.String()
}

func nullIfEmpty[Text ~string](text Text) *Text {
	if text == "" {
		return nil
	}
	return &text
}
