package statuscmd

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/internal/status"
	"github.com/sessionorchestrator/session-orchestrator/internal/status/daemon"
)

func (a *app) daemonCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "daemon",
		Short: "Serve the status socket, and keep the state file true between hooks",
		Long: `Serve Agent Status Indicator's socket, and keep the state file true between hooks.
Hooks and the other status commands do not need it. It is for programs that only read
the file, such as the GNOME extension. install --desktop sets it up under systemd.`,
		Example: `  session-orchestrator status daemon`,
		Args:    ui.Takes(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			socket := daemon.SocketPath(a.Getenv)
			return daemon.Daemon{
				File: status.In(a.Env.Dirs), Socket: socket, Now: a.Now, Warn: a.Warn,
				Listening: func() { fmt.Fprintln(a.Out, "agent-status daemon listening on", socket) },
			}.Run(ctx)
		},
	}
}
