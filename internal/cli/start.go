package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/phases"
)

func (a *app) startCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "start",
		Short: "Show what a session would start with here",
		Long:  "Run the start phases for this folder, and show what they say. No session is recorded.",
		Example: `  session-orchestrator start
  session-orchestrator start --json    how each phase ended, the banner and the model's context`,
		Args: takes(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			report := a.runPhases(cmd.Context())
			if asJSON {
				return a.printJSON(report)
			}
			return a.print(report.Banner)
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

// runPhases runs the named phases, or all, for a person in the working folder.
func (a *app) runPhases(ctx context.Context, only ...string) phases.Report {
	options := phases.Options{Getenv: a.Getenv, Now: a.env.Now, Program: a.env.Program, Only: only}
	return phases.Run(ctx, phases.Event{Dir: a.Dir}, options)
}
