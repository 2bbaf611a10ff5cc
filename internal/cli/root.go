package cli

import (
	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/checkcmd"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/claimscmd"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/installcmd"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/mcpcmd"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/memorycmd"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/pastcmd"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/startcmd"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/statuscmd"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/telemetrycmd"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
)

func rootCommand(a *ui.App) *cobra.Command {
	root := ui.Group(&cobra.Command{
		Use:   self.Name,
		Short: "The start of a coding-agent session: what it remembers, what is out of date, what is broken",
		Example: `  session-orchestrator demo       see a session start on a sample project
  session-orchestrator install    add the hooks to the coding agents on this machine`,
		Version:       self.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	},
		checkcmd.Command(a), claimscmd.Command(a), hookCommand(a), mcpcmd.Command(a), memorycmd.Command(a), pastcmd.Command(a), statuscmd.Command(a), telemetrycmd.Command(a),
	)
	root.AddCommand(installcmd.Commands(a)...)
	root.AddCommand(startcmd.Commands(a)...)
	root.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	root.SetFlagErrorFunc(ui.UsageProblem)
	root.SetArgs(a.Args[1:])
	root.SetIn(a.In)
	root.SetOut(a.Out)
	root.SetErr(a.Err)
	return root
}
