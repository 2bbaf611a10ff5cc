package cli

import (
	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
)

func (a *app) telemetryCommand() *cobra.Command {
	return group(&cobra.Command{
		Use:   "telemetry",
		Short: "See and change whether anonymous usage is recorded",
		Long: `See and change whether one anonymous usage record is kept per session.
Nothing is recorded without a yes, and nothing is sent unless you set an endpoint.`,
		Example: `  session-orchestrator telemetry status     whether it is on, and why
  session-orchestrator telemetry disable    say no, and delete the id and all records`,
		Version: self.Version(),
	},
		a.telemetryAskCommand(),
		a.telemetryBackgroundCommand(),
		a.telemetryDisableCommand(),
		a.telemetryEnableCommand(),
		a.telemetryFlushCommand(),
		a.telemetryReportCommand(),
		a.telemetryResetCommand(),
		a.telemetryShowCommand(),
		a.telemetryStatusCommand(),
	)
}
