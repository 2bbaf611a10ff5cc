package statuscmd

import (
	"io"
	"time"

	"github.com/goccy/go-json"
	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/status"
	"github.com/sessionorchestrator/session-orchestrator/internal/status/view"
)

func (a *app) lineCommand() *cobra.Command {
	var format string
	formats := []string{"plain", "tmux", "waybar"}
	for _, h := range all.Hosts {
		if h.StatusLine {
			formats = append(formats, h.Name)
		}
	}
	cmd := &cobra.Command{
		Use:   "line",
		Short: "Print the status as one line for a bar",
		Long: `Print the status as one line, such as "1 approval · 2 working". It starts no other program.
The format waybar is JSON, and claude is for Claude Code's statusLine.`,
		Example: `  session-orchestrator status line
  tmux set -g status-right '#(session-orchestrator status line --format tmux)'`,
		Args: ui.Takes(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := statusChoice("format", format, formats); err != nil {
				return statusUsage(cmd, err)
			}
			board, err := a.statusBoard()
			if err != nil {
				return err
			}
			line, err := a.statusLine(format, board.Sessions())
			if err != nil {
				return err
			}
			return a.Print(line)
		},
	}
	cmd.Flags().StringVar(&format, "format", "plain", term.OneOf(formats))
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func (a *app) statusLine(format string, sessions []status.Session) (string, error) {
	switch format {
	case "tmux":
		return view.Tmux(sessions), nil
	case "waybar":
		return view.Waybar(sessions, a.Now())
	case "plain":
		return view.Plain(sessions), nil
	default: // a host, which reads a pipe and shows its colours
		return view.InHost(term.Screen{Colour: a.Getenv("NO_COLOR") == ""}, sessions, status.SessionID(format, askingSession(a.In))), nil
	}
}

// askingSession returns the session id in a statusLine's input, or "" if none comes in time.
func askingSession(in io.Reader) string {
	if term.IsTerminal(in) {
		return ""
	}
	found := make(chan string, 1)
	go func() {
		var input struct {
			Session string `json:"session_id"`
		}
		_ = json.NewDecoder(io.LimitReader(in, store.MaxLine)).Decode(&input) // the line is good without it
		found <- input.Session
	}()
	select {
	case id := <-found:
		return id
	case <-time.After(300 * time.Millisecond):
		return ""
	}
}
