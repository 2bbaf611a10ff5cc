package status

import (
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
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
	if found.state.inTurn() && claudeInterrupted(s.newRows()) {
		found.state = Idle
	}
	return found
}

func claudeState(content []byte, id string) State {
	var file struct {
		Session    string `json:"sessionId"`
		Status     string `json:"status"`
		WaitingFor string `json:"waitingFor"`
	}
	if json.Unmarshal(content, &file) != nil || SessionID(Claude, file.Session) != id {
		return ""
	}
	switch {
	case file.Status == "idle", file.Status == "shell": // idle, with a command in the background
		return Idle
	case file.Status == "busy":
		return Working
	case file.Status == "waiting" && strings.Contains(file.WaitingFor, "permission"): // not a menu that the person opened
		return Approval
	}
	return ""
}

// claudeInterrupted reports whether the conversation ends with the row for Esc or a denial.
func claudeInterrupted(rows [][]byte) bool {
	for _, text := range slices.Backward(rows) {
		var row struct {
			Type      string `json:"type"`
			Sidechain bool   `json:"isSidechain"`
			Message   struct {
				Content json.RawMessage `json:"content"`
			} `json:"message"`
		}
		if json.Unmarshal(text, &row) == nil && !row.Sidechain && (row.Type == "user" || row.Type == "assistant") {
			return row.Type == "user" && strings.HasPrefix(lastText(row.Message.Content), "[Request interrupted")
		}
	}
	return false
}

// lastText reads a message's content, which is a string or a list of blocks.
func lastText(content json.RawMessage) string {
	var text string
	var blocks []struct {
		Text string `json:"text"`
	}
	if json.Unmarshal(content, &text) != nil && json.Unmarshal(content, &blocks) == nil && len(blocks) > 0 {
		return blocks[len(blocks)-1].Text
	}
	return text
}
