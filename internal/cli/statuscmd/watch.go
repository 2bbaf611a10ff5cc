package statuscmd

import (
	"errors"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/internal/status"
	"github.com/sessionorchestrator/session-orchestrator/internal/status/view"
)

const watchEvery = 250 * time.Millisecond

func (a *app) watchCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "watch",
		Short: "Keep the table of sessions on the screen",
		Long:  "Keep the table of sessions on the screen until you press q. Into a pipe, or with --json,\nit prints the sessions anew at each change.",
		Example: `  session-orchestrator status watch
  session-orchestrator status watch --json | jq --unbuffered -r .state`,
		Args: ui.Takes(),
		RunE: func(*cobra.Command, []string) error {
			if asJSON || !a.Interactive() || a.Getenv("TERM") == "dumb" {
				return a.printStatusChanges(asJSON)
			}
			_, err := tea.NewProgram(statusWatch{app: a, screen: a.Screen}, tea.WithAltScreen(), tea.WithInput(a.In), tea.WithOutput(a.Out)).Run()
			if errors.Is(err, tea.ErrInterrupted) {
				return nil
			}
			return err
		},
	}
	ui.JSONFlag(cmd, &asJSON)
	return cmd
}

// printStatusChanges runs until a signal, or the first write after its reader has gone.
func (a *app) printStatusChanges(asJSON bool) error {
	var shown []status.Session
	for first := true; ; first = false {
		board, err := a.statusBoard()
		if err != nil {
			return err
		}
		if sessions := board.Sessions(); first || !slices.EqualFunc(sessions, shown, looksAlike) {
			if err := a.printSessions(sessions, asJSON); err != nil {
				return err
			}
			shown = sessions
		}
		time.Sleep(watchEvery)
	}
}

func looksAlike(a, b status.Session) bool {
	return a.ID == b.ID && a.State == b.State && a.Message == b.Message
}

// statusWatch is the live view. Bubbletea redraws only the lines that change.
type statusWatch struct {
	app    *app
	screen term.Screen
	rows   int
	latest *statusReading
}

type statusReading struct {
	sessions []status.Session
	err      error
}

func (w statusWatch) read() tea.Msg {
	board, err := w.app.statusBoard()
	if err != nil {
		return statusReading{err: err}
	}
	return statusReading{sessions: board.Sessions()}
}

func (w statusWatch) Init() tea.Cmd { return w.read }

func (w statusWatch) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case statusReading:
		w.latest = &msg
		return w, tea.Tick(watchEvery, func(time.Time) tea.Msg { return w.read() })
	case tea.WindowSizeMsg:
		w.screen.Columns, w.rows = msg.Width, msg.Height
	case tea.KeyMsg:
		switch msg.String() {
		case "q", "esc", "ctrl+c", "ctrl+d":
			return w, tea.Quit
		case "ctrl+z":
			return w, tea.Suspend
		}
	}
	return w, nil
}

func (w statusWatch) View() string {
	if w.latest == nil {
		return ""
	}
	title := w.screen.Paint(term.Strong, view.Plain(w.latest.sessions))
	body := view.Table(w.screen, w.latest.sessions, w.app.Now())
	if w.latest.err != nil {
		title = w.screen.Paint(term.Bad, "The status cannot be read")
		body = strings.Replace(term.Scrub(w.latest.err.Error()), "; ", "\n", 1)
	}
	lines := strings.Split(title+w.screen.Paint(term.Faint, "   q to quit")+"\n\n"+strings.TrimSuffix(body, "\n"), "\n")
	if w.rows > 1 && len(lines) > w.rows { // bubbletea would drop the top, where the urgent ones are
		hidden := len(lines) - w.rows + 1
		lines = append(lines[:w.rows-1], w.screen.Paint(term.Faint, "… "+term.Count(hidden, "more line")))
	}
	return strings.Join(lines, "\n")
}
