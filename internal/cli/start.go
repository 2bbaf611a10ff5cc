package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/header"
	"github.com/sessionorchestrator/session-orchestrator/phases"
)

func (a *app) startCommand() *cobra.Command {
	var options startOptions
	cmd := &cobra.Command{
		Use:   "start",
		Short: "Show what a session would start with here",
		Long:  "Run the start phases for this folder, and show what they say. No session is recorded.",
		Example: `  session-orchestrator start
  session-orchestrator start --json    how each phase ended, the banner and the model's context`,
		Args: takes(),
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
	jsonFlag(cmd, &o.json)
	headerFlags(cmd, &o.header)
}

func (a *app) start(ctx context.Context, options startOptions) error {
	if options.header.Plain {
		a.screen.Colour = false
	}
	if !options.json {
		if err := a.printHeader(ctx, options.header); err != nil {
			return err
		}
	}
	report := a.runPhases(ctx)
	if options.json {
		return a.printJSON(report)
	}
	if _, ok := a.env.Project(); !ok {
		a.warn(&term.Problem{What: "this folder is in no project, so there is no memory to show", Next: "go to a git repository, or try: session-orchestrator demo"})
	}
	if err := a.print(paintBanner(a.screen, report.Banner)); err != nil {
		return err
	}
	return a.offerConsent(ctx)
}

// runPhases runs the named phases, or all, for a person in the working folder.
func (a *app) runPhases(ctx context.Context, only ...string) phases.Report {
	options := phases.Options{Getenv: a.Getenv, Now: a.env.Now, Program: a.env.Program, Only: only}
	return phases.Run(ctx, phases.Event{Dir: a.Dir}, options)
}
