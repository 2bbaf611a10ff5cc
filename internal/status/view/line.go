package view

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/status"
)

const between = " · "

// counts gives "1 approval · 2 working", with each part through dress, or "idle".
func counts(sessions []status.Session, dress func(status.State, string) string) string {
	tally := map[status.State]int{}
	for _, s := range sessions {
		tally[s.State]++
	}
	var parts []string
	for _, state := range slices.Backward(status.States()) {
		if state != status.Idle && tally[state] > 0 {
			parts = append(parts, dress(state, fmt.Sprintf("%d %s", tally[state], state)))
		}
	}
	if len(parts) == 0 {
		return dress(status.Idle, string(status.Idle))
	}
	return strings.Join(parts, between)
}

// Plain is the line as bare text.
func Plain(sessions []status.Session) string {
	return counts(sessions, func(_ status.State, text string) string { return text })
}

// Tmux is the line for status-right. It holds no text of a session's, in which tmux would expand #(…).
func Tmux(sessions []status.Session) string {
	return counts(sessions, func(state status.State, text string) string {
		_, colour := look(state)
		return "#[fg=" + colour + "]" + dot + text + "#[default]"
	})
}

// Waybar is the line for a custom module whose return-type is json.
func Waybar(sessions []status.Session, now time.Time) (string, error) {
	markup := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	var tooltip []string
	for _, s := range sessions {
		name := strings.TrimSpace(term.Scrub(s.Agent) + " " + s.ProjectName())
		tooltip = append(tooltip, markup.Replace(fmt.Sprintf("%s: %s, %s", name, s.State, term.Age(s.Age(now)))))
	}
	state := string(status.Highest(sessions))
	line, err := store.Marshal(map[string]string{
		"text": dot + Plain(sessions), "alt": state, "class": state, "tooltip": strings.Join(tooltip, "\n"),
	})
	return string(line), err
}

// InHost is a host's status line: the state of the session that asks, then that of the others.
func InHost(screen term.Screen, sessions []status.Session, asker string) string {
	dress := func(state status.State, text string) string { return paint(screen, state, dot+text) }
	own := slices.IndexFunc(sessions, func(s status.Session) bool { return s.ID == asker })
	if own < 0 {
		return counts(sessions, dress)
	}
	line := dress(sessions[own].State, string(sessions[own].State))
	if others := slices.Delete(slices.Clone(sessions), own, own+1); status.Highest(others) != status.Idle {
		line += screen.Paint(term.Faint, "  elsewhere: ") + counts(others, dress)
	}
	return line
}
