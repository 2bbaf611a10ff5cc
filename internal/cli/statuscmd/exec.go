package statuscmd

import (
	"fmt"
	"sync"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/internal/status"
	"github.com/sessionorchestrator/session-orchestrator/internal/status/wrapper"
)

func (a *app) execCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "exec -- [ARG]...",
		Short: "Run codex exec --json, and show it in the status",
		Long: `Run codex exec --json with the arguments given, and mirror its events in the status.
Its input, output and exit status pass through unchanged.`,
		Example: `  session-orchestrator status exec -- --sandbox workspace-write "fix the failing test"`,
		Args:    cobra.ArbitraryArgs,
		RunE: func(_ *cobra.Command, args []string) error {
			run := wrapper.Command{Args: args, Project: a.Dir, In: a.In, Out: a.Out, Err: a.Err}
			if found, ok := a.Env.Project(); ok {
				run.Project = found.Root
			}
			var warned sync.Once
			run.Report = func(update status.Update) {
				if err := status.In(a.Env.Dirs).Apply(update, a.Now(), a.Warn); err != nil {
					warned.Do(func() { a.Warn(fmt.Errorf("this run is not shown in the status: %w", err)) })
				}
			}
			if code, err := run.Run(); code != 0 {
				return &ui.ExitError{Status: code, Err: err}
			}
			return nil
		},
	}
	cmd.Flags().SetInterspersed(false)
	return cmd
}
