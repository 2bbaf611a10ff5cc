package ui

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

// Group gives parent its commands, and makes a mistyped one an error.
// So is a missing one, unless parent runs by itself.
func Group(parent *cobra.Command, commands ...*cobra.Command) *cobra.Command {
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
		return UsageProblem(cmd, unknown)
	}
	if parent.RunE == nil {
		parent.RunE = func(cmd *cobra.Command, _ []string) error {
			cmd.SetOut(cmd.ErrOrStderr())
			return &ExitError{Status: 1, Err: cmd.Help()}
		}
	}
	return parent
}

// Takes checks that a command got exactly the arguments named.
func Takes(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < len(names):
			return UsageProblem(cmd, fmt.Errorf("%s is missing", strings.Join(names[len(args):], " ")))
		case len(args) > len(names):
			return UsageProblem(cmd, fmt.Errorf("unexpected argument %q", args[len(names)]))
		}
		return nil
	}
}

// UsageProblem points to the help of the command that was mistyped.
func UsageProblem(cmd *cobra.Command, err error) error {
	return &term.Problem{What: err.Error(), Next: "see: " + cmd.CommandPath() + " --help", Err: err}
}
