// Package view shows sessions: as a table, as JSON and as one line for a bar.
package view

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/status"
)

const dot = "● "

// look is a state's colour: the terminal theme's own, and the exact one for a bar.
func look(state status.State) (style term.Style, colour string) {
	switch state {
	case status.Working:
		return term.Good, "#2ea043"
	case status.Approval:
		return term.Warn, "#d29922"
	case status.Error:
		return term.Bad, "#f85149"
	default:
		return term.Faint, "#8b949e"
	}
}

func paint(screen term.Screen, state status.State, text string) string {
	style, _ := look(state)
	return screen.Paint(style, text)
}

// Table lists sessions for a person.
func Table(screen term.Screen, sessions []status.Session, now time.Time) string {
	if len(sessions) == 0 {
		return "No agent sessions are open.\n"
	}
	rows := make([][]string, len(sessions))
	for i, s := range sessions {
		state := string(s.State)
		if screen.Colour {
			state = paint(screen, s.State, dot+state)
		}
		rows[i] = []string{
			term.Scrub(s.Agent), cmp.Or(s.ProjectName(), "-"), state, term.Age(s.Age(now)),
			screen.Paint(term.Faint, shortID(screen, s)), term.Cut(s.Detail(), 80),
		}
	}
	table := screen.Table([]string{"AGENT", "PROJECT", "STATE", "AGE", "SESSION", "DETAIL"}, rows)
	if i := slices.IndexFunc(sessions, leftInError); i >= 0 && screen.Terminal {
		table += "\n" + screen.Paint(term.Faint, "An error with no process behind it stays until you clear it:") + "\n  " +
			self.Name + " status update " + self.ShellWord(term.Scrub(sessions[i].Agent)) + " idle --session " + self.ShellWord(term.Scrub(sessions[i].ID)) + "\n"
	}
	return table
}

func leftInError(s status.Session) bool { return s.State == status.Error && !s.Live() }

// shortID keeps the end of a UUID on a terminal, since Codex's all begin with the time.
func shortID(screen term.Screen, s status.Session) string {
	const uuidLength, kept = 36, 8
	id := strings.TrimPrefix(s.ID, s.Agent+":")
	if screen.Terminal && len(id) == uuidLength && strings.Count(id, "-") == 4 {
		id = id[uuidLength-kept:]
	}
	return term.Scrub(id)
}

// Report is the table for a script.
type Report struct {
	State    status.State `json:"state"`
	Sessions []Row        `json:"sessions"`
}

// Row is one session of a Report.
type Row struct {
	Agent   string       `json:"agent"`
	ID      string       `json:"id"`
	Project string       `json:"project"`
	State   status.State `json:"state"`
	Message string       `json:"message"`
	Age     int64        `json:"age_seconds"`
	PID     int          `json:"pid,omitempty"`
}

// NewReport keeps the order of sessions.
func NewReport(sessions []status.Session, now time.Time) Report {
	report := Report{State: status.Highest(sessions), Sessions: make([]Row, len(sessions))}
	for i, s := range sessions {
		report.Sessions[i] = Row{s.Agent, s.ID, s.Project, s.State, s.Message, int64(s.Age(now) / time.Second), int(s.PID)}
	}
	return report
}
