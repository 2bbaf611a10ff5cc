// Package telemetrycmd holds the commands for consent and usage records.
package telemetrycmd

import (
	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
)

type app struct{ *ui.App }

// Command returns telemetry, with the commands under it.
func Command(with *ui.App) *cobra.Command {
	a := &app{with}
	return ui.Group(&cobra.Command{
		Use:   "telemetry",
		Short: "See and change whether anonymous usage is recorded",
		Long: `See and change whether one anonymous usage record is kept per session.
Nothing is recorded without a yes, and nothing is sent unless you set an endpoint.`,
		Example: `  session-orchestrator telemetry status     whether it is on, and why
  session-orchestrator telemetry disable    say no, and delete the id and all records`,
		Version: self.Version(),
	},
		a.askCommand(),
		a.backgroundCommand(),
		a.disableCommand(),
		a.enableCommand(),
		a.flushCommand(),
		a.reportCommand(),
		a.resetCommand(),
		a.showCommand(),
		a.statusCommand(),
	)
}
