package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/internal/hook"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
)

// hookCommand gives the help. Run dispatches the calls themselves.
func hookCommand(a *ui.App) *cobra.Command {
	return &cobra.Command{
		Use:   "hook " + strings.Join(all.Names(), "|"),
		Short: "Answer one event from a coding agent (install sets this up)",
		Long: `Answer one event from a coding agent. The event comes as JSON on standard input.
The exit status is always 0, and standard output is empty or one JSON object.
For Copilot CLI, a message is a line of progress before that.`,
		Example:   `  echo '{"hook_event_name":"SessionStart"}' | session-orchestrator hook claude`,
		ValidArgs: all.Names(),
		Run:       func(_ *cobra.Command, args []string) { runHook(a.Process, args) },
	}
}

func isHookCall(args []string) bool {
	return len(args) > 0 && args[0] == "hook" && !slices.Contains(args, "--help") && !slices.Contains(args, "-h")
}

func runHook(p ui.Process, args []string) {
	if len(args) == 0 || !slices.Contains(all.Names(), args[0]) {
		fmt.Fprintf(p.Err, "%s: name the host: hook %s\n", self.Name, term.OneOf(all.Names()))
		return
	}
	err := hook.Run(all.Named(args[0]), hook.Process{In: p.In, Out: p.Out, Err: p.Err, Getenv: p.Getenv, Now: p.Now(), Dir: p.Dir, Program: self.Path(p.Args[0])})
	if err != nil {
		fmt.Fprintf(p.Err, "%s: %v\n", self.Name, err)
	}
}
