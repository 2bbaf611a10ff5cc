package status

import (
	"strconv"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/store"
)

// ClaudeFile returns where the Claude Code of a pid keeps its own view of its session.
func ClaudeFile(dirs project.Dirs, pid int) string {
	return project.Under(dirs.Claude, "sessions", strconv.Itoa(pid)+".json")
}

func (s Session) claudeFinding() finding {
	found := finding{state: s.State}
	if content, mark := readHostFile(s.HostFile); mark != s.HostMark {
		if state := claudeState(content, s.ID); state != "" {
			found.state = state
		}
	}
	if found.state.inTurn() && claudeInterrupted(s.newLines()) {
		found.state = Idle
	}
	return found
}

func claudeState(content []byte, id string) State {
	file, _ := store.ParseValue(content)
	if SessionID(Claude, file.Get("sessionId").Text()) != id {
		return ""
	}
	switch file.Get("status").Text() {
	case "idle", "shell": // idle, with a command in the background
		return Idle
	case "busy":
		return Working
	case "waiting":
		if strings.Contains(file.Get("waitingFor").Text(), "permission") { // not a menu that the person opened
			return Approval
		}
	}
	return ""
}

// claudeInterrupted reports whether the conversation ends with the row for Esc or a denial.
func claudeInterrupted(lines [][]byte) bool {
	for row := range newestFirst(lines) {
		if kind := row.Get("type").Text(); (kind == "user" || kind == "assistant") && row.Get("isSidechain") != "true" {
			return kind == "user" && strings.HasPrefix(lastText(row.Get("message").Get("content")), "[Request interrupted")
		}
	}
	return false
}
