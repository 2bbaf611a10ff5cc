// Package checkcmd holds the command that checks the set-up.
package checkcmd

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/check"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/probe"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/report"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/session"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

type checkFlags struct {
	asJSON, refresh, strict, report, ack bool
	bootstrapExit                        int
}

type app struct{ *ui.App }

// Command returns check.
func Command(with *ui.App) *cobra.Command {
	a := &app{with}
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Show what is really running, and what needs fixing",
		Long: `Show the coding agents' versions and models, the project's skills, our hooks, and
each thing that is wrong, with its fix. To silence one, list its id under check.ignore
in the Session Config or in owner.yaml.`,
		Example: `  session-orchestrator check
  session-orchestrator check --json       the findings, with their ids, and the facts
  session-orchestrator check --refresh    also ask npm for newer versions
  session-orchestrator check --report     what the latest session start found`,
		Args: ui.Takes(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case flags.ack:
				return report.Of(a.Env).Acknowledge()
			case flags.report:
				return a.printReport(flags.asJSON)
			}
			return a.runCheck(cmd.Context(), flags)
		},
	}
	ui.JSONFlag(cmd, &flags.asJSON)
	cmd.Flags().BoolVar(&flags.refresh, "refresh", false, "first ask npm for the newest versions")
	cmd.Flags().BoolVar(&flags.strict, "strict", false, "exit with 1 if there is an error or a warning")
	cmd.Flags().BoolVar(&flags.report, "report", false, "print the report of the latest session start, and check nothing")
	cmd.Flags().BoolVar(&flags.ack, "ack", false, "note that the report was shown to the user, which opens the gate")
	cmd.Flags().IntVar(&flags.bootstrapExit, "bootstrap-rc", 0, "the `status` with which anywhere-agents' bootstrap just exited")
	cmd.MarkFlagsMutuallyExclusive("report", "ack", "refresh")
	cmd.MarkFlagsMutuallyExclusive("report", "ack", "strict")
	return cmd
}

func (a *app) runCheck(ctx context.Context, flags checkFlags) error {
	var refreshErr error
	if flags.refresh {
		refreshErr = probe.Refresh(ctx, a.Env)
	}
	result := check.Run(ctx, a.Env, check.Options{
		Occasion: check.Asked, Live: a.surroundingSession(), BootstrapExit: flags.bootstrapExit,
		Learnings: memory.In(a.Env).Survey,
		History:   memory.In(a.Env).Sessions,
	})
	if err := cmp.Or(a.printCheck(&result, flags.asJSON), refreshErr); err != nil {
		return err
	}
	if flags.strict && slices.ContainsFunc(result.Findings, finding.Finding.Pressing) {
		return &ui.ExitError{Status: 1}
	}
	return nil
}

func (a *app) printCheck(result *check.Result, asJSON bool) error {
	switch {
	case asJSON:
		return a.PrintJSON(result)
	case a.Screen.Terminal:
		return a.Print(a.checkView(result))
	}
	return a.Print(result.Banner(check.VerdictInLines(result.Findings)))
}

// surroundingSession returns what is known of the session whose shell runs this command, if one does.
func (a *app) surroundingSession() (live host.Live) {
	if sessions := all.Surrounding(a.Getenv); len(sessions) > 0 {
		live = sessions[len(sessions)-1] // it is the most used host that runs the others
	}
	state, _ := session.In(a.Env.Dirs).Read(live.SessionID)
	live.Model = state.Model
	return live
}

func (a *app) printReport(asJSON bool) error {
	saved := report.Of(a.Env).Read()
	switch {
	case asJSON:
		return a.PrintJSON(saved)
	case saved.Current && !a.Screen.Terminal:
		return a.Print(saved.Metadata + "\n" + saved.Banner)
	}
	return a.Print(saved.Banner)
}
