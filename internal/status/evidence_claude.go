package status

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

const maxHostFile = 64 << 10

// ClaudeFile returns where the Claude Code of a pid keeps its own view of its session.
func ClaudeFile(dirs project.Dirs, pid int) string {
	return project.Under(dirs.Claude, "sessions", strconv.Itoa(pid)+".json")
}

// hostFile is what Claude Code's file says. Its mark changes with each write, even of the same content.
type hostFile struct {
	mark, session string
	state         State
}

func readHostFile(path string) hostFile {
	if !filepath.IsAbs(path) {
		return hostFile{}
	}
	info, err := os.Stat(path) // before the read, so that a write between the two still counts as news
	if err != nil {
		return hostFile{}
	}
	content, err := store.ReadFile(path, maxHostFile)
	if err != nil {
		return hostFile{}
	}
	file, _ := store.ParseValue(content)
	return hostFile{
		mark:    strconv.FormatUint(xxhash.Sum64(content)^uint64(info.ModTime().UnixNano()), 16),
		session: SessionID(Claude, file.Get("sessionId").Text()),
		state:   claudeState(file),
	}
}

// hostFiles reads each path once, however many sessions its process has had.
type hostFiles map[string]hostFile

func (files hostFiles) read(path string) hostFile {
	if _, done := files[path]; !done {
		files[path] = readHostFile(path)
	}
	return files[path]
}

func (s Session) claudeFinding(file hostFile) finding {
	found := finding{state: s.State}
	if file.mark != s.HostMark && file.session == s.ID {
		found.state = cmp.Or(file.state, s.State)
	}
	if found.state.inTurn() && claudeInterrupted(s.newLines()) {
		found.state = Idle
	}
	return found
}

func claudeState(file store.Value) State {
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
