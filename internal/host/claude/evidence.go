package claude

import (
	"cmp"
	"iter"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
)

func evidence(trail host.Trail) host.State {
	state := trail.State
	if state == host.Failed { // Claude Code calls a failed session idle
		return ""
	}
	if trail.File.Get("sessionId").Text() == trail.SessionID {
		state = cmp.Or(stateIn(trail.File), state)
	}
	if state.InTurn() && interrupted(trail.Rows) {
		return host.Idle
	}
	return state
}

func stateIn(file store.Value) host.State {
	switch file.Get("status").Text() {
	case "idle", "shell": // idle, with a command in the background
		return host.Idle
	case "busy":
		return host.Working
	case "waiting":
		if strings.Contains(file.Get("waitingFor").Text(), "permission") { // not a menu that the person opened
			return host.Approval
		}
	}
	return ""
}

// interrupted reports whether the conversation ends with the row for Esc or a denial.
func interrupted(rows iter.Seq[store.Value]) bool {
	for row := range rows {
		if kind := row.Get("type").Text(); (kind == "user" || kind == "assistant") && row.Get("isSidechain") != "true" {
			return kind == "user" && strings.HasPrefix(host.LastText(row.Get("message").Get("content")), "[Request interrupted")
		}
	}
	return false
}
