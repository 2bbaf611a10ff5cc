package status

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/store"
)

// These files are the hosts' own, and may change shape. What cannot be read is no evidence.
// Only what a host wrote after the last event counts. That is told by marks, not by clocks.

const (
	maxTail     = 256 << 10
	maxHostFile = 64 << 10
)

// finding is what a host's files say. Its zero value says nothing.
type finding struct {
	state   State
	message string
}

// ClaudeFile returns where the Claude Code of a pid keeps its own view of its session.
func ClaudeFile(dirs project.Dirs, pid int) string {
	return project.Under(dirs.Claude, "sessions", strconv.Itoa(pid)+".json")
}

func (s *Session) markEvidence() {
	_, s.HostMark = readHostFile(s.HostFile)
	s.TranscriptMark = lengthOf(s.Transcript)
}

func (s *Session) weighEvidence(now Seconds) {
	var found finding
	switch {
	case s.Agent == Claude && s.State != Error: // Claude Code calls a failed session idle
		found = s.claudeFinding()
	case s.Agent == Codex && s.State.inTurn():
		found = codexOutcome(s.newRows(), s.PreviousTurn)
	}
	if found.state != "" && found.state != s.State {
		s.enter(found.state, now)
		s.Event, s.Message, s.TurnOver = "", found.message, !found.state.inTurn()
	}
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

func readHostFile(path string) (content []byte, mark string) {
	if !filepath.IsAbs(path) {
		return nil, ""
	}
	content, err := store.ReadFile(path, maxHostFile)
	if err != nil {
		return nil, ""
	}
	return content, strconv.FormatUint(xxhash.Sum64(content), 16)
}

func lengthOf(path string) int64 {
	if !filepath.IsAbs(path) {
		return 0
	}
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// newRows returns the transcript's last rows, as far as they came after the last event.
func (s Session) newRows() [][]byte {
	added := lengthOf(s.Transcript) - max(0, s.TranscriptMark)
	if added <= 0 {
		return nil
	}
	// One byte more is the end of the line before, which is dropped as a part.
	rows, _ := store.ReadTail(s.Transcript, min(added+1, maxTail))
	return rows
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
	case file.Status == "idle":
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

// codexOutcome returns how the latest turn ended, if it has.
func codexOutcome(rows [][]byte, previousTurn string) finding {
	for _, text := range slices.Backward(rows) {
		var row struct {
			Type    string `json:"type"`
			Payload struct {
				Type  string          `json:"type"`
				Turn  string          `json:"turn_id"`
				Error json.RawMessage `json:"error"`
			} `json:"payload"`
		}
		if !bytes.Contains(text, []byte("event_msg")) || json.Unmarshal(text, &row) != nil || row.Type != "event_msg" {
			continue
		}
		switch event := row.Payload; {
		case event.Type == "task_started", event.Turn != "" && event.Turn == previousTurn:
			return finding{}
		case event.Type == "task_complete" && len(event.Error) > 0 && string(event.Error) != "null":
			return finding{Error, "the turn failed"} // its own text may quote the prompt
		case event.Type == "task_complete", event.Type == "turn_aborted":
			return finding{state: Idle}
		}
	}
	return finding{}
}
