// Package statuscmd holds the commands that show and feed the live status.
package statuscmd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-json"
	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/internal/status"
	"github.com/sessionorchestrator/session-orchestrator/internal/status/view"
)

type app struct{ *ui.App }

// Command returns status, with the commands under it.
func Command(with *ui.App) *cobra.Command {
	a := &app{with}
	var asJSON bool
	cmd := ui.Group(&cobra.Command{
		Use:   "status",
		Short: "Show which agent sessions are working, waiting for approval or have failed",
		Long: `Show every open agent session, the most urgent first: error, approval, working, idle.
The age is how long the session has been in its state. Bad arguments exit 2.`,
		Example: `  session-orchestrator status
  session-orchestrator status watch                 keep it on the screen
  session-orchestrator status line --format tmux    one line for a bar`,
		RunE: func(*cobra.Command, []string) error {
			board, err := a.statusBoard()
			if err != nil {
				return err
			}
			return a.printSessions(board.Sessions(), asJSON)
		},
	},
		a.daemonCommand(),
		a.execCommand(),
		a.getCommand(),
		a.lineCommand(),
		a.updateCommand(),
		a.watchCommand(),
	)
	ui.JSONFlag(cmd, &asJSON)
	cmd.SetFlagErrorFunc(statusUsage)
	for _, each := range append([]*cobra.Command{cmd}, cmd.Commands()...) {
		check := each.Args
		each.Args = func(cmd *cobra.Command, args []string) error {
			if err := check(cmd, args); err != nil {
				return &ui.ExitError{Status: statusBadArguments, Err: err}
			}
			return nil
		}
	}
	return cmd
}

// statusBadArguments is the exit status that Agent Status Indicator's scripts know.
const statusBadArguments = 2

func statusUsage(cmd *cobra.Command, err error) error {
	return &ui.ExitError{Status: statusBadArguments, Err: ui.UsageProblem(cmd, err)}
}

func statusChoice[Word ~string](what string, got Word, choices []Word) error {
	if slices.Contains(choices, got) {
		return nil
	}
	words := make([]string, len(choices))
	for i, choice := range choices {
		words[i] = string(choice)
	}
	return fmt.Errorf("invalid %s: %s (one of %s)", what, got, strings.Join(words, ", "))
}

// statusBoard shows what is true even where that cannot be written back.
func (a *app) statusBoard() (*status.Board, error) {
	board, err := status.In(a.Env.Dirs).Refresh(a.Now())
	if board == nil {
		return nil, err
	}
	return board, nil
}

func (a *app) printSessions(sessions []status.Session, asJSON bool) error {
	if asJSON {
		return a.PrintJSON(view.NewReport(sessions, a.Now()))
	}
	return a.Print(view.Table(a.Screen, sessions, a.Now()))
}

func (a *app) getCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:       "get [AGENT]",
		Short:     "Print the whole state, or one agent's, as a line of JSON",
		Example:   `  session-orchestrator status get claude | jq -r .state`,
		ValidArgs: status.Agents(),
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			if err := statusChoice("agent", args[0], status.Agents()); err != nil {
				return ui.UsageProblem(cmd, err)
			}
			return ui.Takes("AGENT")(cmd, args)
		},
		RunE: func(_ *cobra.Command, args []string) error {
			board, err := a.statusBoard()
			if err != nil {
				return err
			}
			if len(args) > 0 {
				return a.Print(string(board.Slot(args[0])))
			}
			line, err := store.Marshal(json.RawMessage(board.JSON())) // what is kept as it was read is still indented
			if err != nil {
				return err
			}
			return a.Print(string(line))
		},
	}
	cmd.Flags().Bool("json", true, "print JSON, as it always does")
	return cmd
}
