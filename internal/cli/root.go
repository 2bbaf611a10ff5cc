package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

func (a *app) rootCommand() *cobra.Command {
	root := group(&cobra.Command{
		Use:   self.Name,
		Short: "The start of a coding-agent session: what it remembers, what is out of date, what is broken",
		Example: `  session-orchestrator demo       see a session start on a sample project
  session-orchestrator install    add the hooks to the coding agents on this machine`,
		Version:       self.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	},
		a.checkCommand(),
		a.claimsCommand(),
		a.demoCommand(),
		a.hookCommand(),
		a.installCommand(),
		a.memoryCommand(),
		a.startCommand(),
		a.statusCommand(),
		a.telemetryCommand(),
		a.uninstallCommand(),
	)
	root.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	root.SetFlagErrorFunc(usageProblem)
	root.SetArgs(a.Args[1:])
	root.SetIn(a.In)
	root.SetOut(a.Out)
	root.SetErr(a.Err)
	return root
}

// group gives parent its commands, and makes a mistyped one an error.
// So is a missing one, unless parent runs by itself.
func group(parent *cobra.Command, commands ...*cobra.Command) *cobra.Command {
	parent.AddCommand(commands...)
	parent.SuggestionsMinimumDistance = 2
	parent.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return nil
		}
		unknown := fmt.Errorf("%q is not a command", args[0])
		if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
			return &term.Problem{What: unknown.Error(), Next: "try: " + cmd.CommandPath() + " " + near[0]}
		}
		return usageProblem(cmd, unknown)
	}
	if parent.RunE == nil {
		parent.RunE = func(cmd *cobra.Command, _ []string) error {
			cmd.SetOut(cmd.ErrOrStderr())
			return &exitError{1, cmd.Help()}
		}
	}
	return parent
}

// takes checks that a command got exactly the arguments named.
func takes(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < len(names):
			return usageProblem(cmd, fmt.Errorf("%s is missing", strings.Join(names[len(args):], " ")))
		case len(args) > len(names):
			return usageProblem(cmd, fmt.Errorf("unexpected argument %q", args[len(names)]))
		}
		return nil
	}
}

func usageProblem(cmd *cobra.Command, err error) error {
	return &term.Problem{What: err.Error(), Next: "see: " + cmd.CommandPath() + " --help", Err: err}
}
