// Package startcmd holds the commands that show a session start.
package startcmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/header"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/telemetrycmd"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
)

type app struct{ *ui.App }

// Commands returns start and demo.
func Commands(with *ui.App) []*cobra.Command {
	a := &app{with}
	return []*cobra.Command{a.startCommand(), a.demoCommand()}
}

func (a *app) startCommand() *cobra.Command {
	var options startOptions
	cmd := &cobra.Command{
		Use:   "start",
		Short: "Show what a session would start with here",
		Long:  "Run the start phases for this folder, and show what they say. No session is recorded.",
		Example: `  session-orchestrator start
  session-orchestrator start --json    how each phase ended, the banner and the model's context`,
		Args: ui.Takes(),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.start(cmd.Context(), options) },
	}
	options.bind(cmd)
	return cmd
}

// startOptions are the flags of start and demo.
type startOptions struct {
	json   bool
	header header.Wishes
}

func (o *startOptions) bind(cmd *cobra.Command) {
	ui.JSONFlag(cmd, &o.json)
	ui.HeaderFlags(cmd, &o.header)
}

func (a *app) start(ctx context.Context, options startOptions) error {
	if options.header.Plain {
		a.Screen.Colour = false
	}
	if !options.json {
		if err := a.PrintHeader(ctx, options.header); err != nil {
			return err
		}
	}
	report := a.RunPhases(ctx)
	if options.json {
		return a.PrintJSON(report)
	}
	if _, ok := a.Env.Project(); !ok {
		a.Warn(&term.Problem{What: "this folder is in no project, so there is no memory to show", Next: "go to a git repository, or try: session-orchestrator demo"})
	}
	if err := a.Print(ui.PaintBanner(a.Screen, report.Banner)); err != nil {
		return err
	}
	return telemetrycmd.OfferConsent(ctx, a.App)
}
