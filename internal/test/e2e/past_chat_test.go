package e2e

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// A chat is a session of Claude Code or Codex as we meet it: its transcript, and unless it is unhooked its events.
type chat struct {
	*sandbox
	host, id, dir, file string
	unhooked            bool
	calls               int
	// told is all that the person and the model were told since the start.
	told reply
}

func (s *sandbox) chat(host, id string) *chat {
	c := &chat{sandbox: s, host: host, id: id, dir: s.dir}
	if c.file = s.path("~/.claude/projects/" + regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(s.dir, "-") + "/" + id + ".jsonl"); host == "codex" {
		c.file = s.path("~/.codex/sessions/2026/03/04/rollout-2026-03-04T10-00-00-" + id + ".jsonl")
		c.row(nil, "session_meta", fields{"id": id, "cwd": c.dir, "source": "exec", "git": fields{"branch": "main"}})
	}
	return c
}

// earlier is a session from before we were installed.
func (s *sandbox) earlier(host, id string) *chat {
	c := s.chat(host, id)
	c.unhooked = true
	return c
}

// row appends a row in the chat's own format: the first for Claude Code, the rest for Codex.
func (c *chat) row(claude fields, kind string, payload fields) {
	c.t.Helper()
	row := fields{"type": kind, "payload": payload}
	if c.host == "claude" {
		row = fields{"uuid": "u", "sessionId": c.id, "cwd": c.dir, "gitBranch": "main"}
		maps.Copy(row, claude)
	}
	time.Sleep(time.Millisecond) // so that no two rows have the same time
	row["timestamp"] = store.FormatTime(time.Now())
	line, err := json.Marshal(row)
	must(c.t, err)
	must(c.t, store.AppendLines(c.file, store.Private, line))
}

func (c *chat) event(name string, more fields) reply {
	c.t.Helper()
	if c.unhooked {
		return reply{}
	}
	sent := fields{"session_id": c.id, "cwd": c.dir, "transcript_path": c.file}
	maps.Copy(sent, more)
	got := c.hook(c.host, name, sent)
	c.told.Person, c.told.Model = c.told.Person+got.Person, c.told.Model+got.Model
	return got
}

func (c *chat) start() reply {
	c.t.Helper()
	defer func() { c.told = reply{} }()
	return c.event("SessionStart", fields{"source": "startup"})
}

func message(kind string, content any) fields {
	return fields{"type": kind, "message": fields{"role": kind, "content": content}}
}

func (c *chat) ask(prompt string) *chat {
	c.event("UserPromptSubmit", fields{"prompt": prompt})
	c.row(message("user", prompt), "event_msg", fields{"type": "user_message", "message": prompt})
	return c
}

func (c *chat) answer(text string) *chat {
	c.row(message("assistant", []fields{{"type": "text", "text": text}}), "event_msg", fields{"type": "agent_message", "message": text})
	c.event("Stop", fields{"last_assistant_message": text})
	return c
}

func (c *chat) shell(command string, status int, output string) *chat {
	c.calls++
	id, input, result := fmt.Sprint("call", c.calls), fields{"command": command}, output
	c.row(message("assistant", []fields{{"type": "tool_use", "id": id, "name": "Bash", "input": input}}),
		"response_item", fields{"type": "function_call", "name": "shell_command", "call_id": id, "arguments": fmt.Sprintf(`{"command":%q}`, command)})
	c.event("PreToolUse", fields{"tool_name": "Bash", "tool_input": input})
	switch {
	case c.host == "codex":
		c.event("PostToolUse", fields{"tool_name": "Bash", "tool_input": input, "tool_response": output})
	case status == 0:
		c.event("PostToolUse", fields{"tool_name": "Bash", "tool_input": input, "tool_response": fields{"stdout": output}})
	default:
		result = fmt.Sprintf("Exit code %d\n%s", status, output)
		c.event("PostToolUseFailure", fields{"tool_name": "Bash", "tool_input": input, "error": result})
	}
	c.row(message("user", []fields{{"type": "tool_result", "tool_use_id": id, "content": result, "is_error": status != 0}}),
		"response_item", fields{"type": "function_call_output", "call_id": id, "output": fmt.Sprintf("Exit code: %d\nOutput:\n%s", status, output)})
	return c
}

func (c *chat) edit(name string) *chat {
	c.calls++
	id, path := fmt.Sprint("call", c.calls), filepath.Join(c.dir, name)
	c.row(message("assistant", []fields{{"type": "tool_use", "id": id, "name": "Edit", "input": fields{"file_path": path}}}), "turn_context", nil)
	c.event("PostToolUse", fields{"tool_name": "Edit", "tool_input": fields{"file_path": path}})
	c.row(message("user", []fields{{"type": "tool_result", "tool_use_id": id, "content": "done"}}),
		"event_msg", fields{"type": "patch_apply_end", "call_id": id, "success": true, "changes": fields{path: fields{}}})
	return c
}

// derived returns all that we have written, in the home and in the project, by its path.
func (s *sandbox) derived() (all string) {
	s.t.Helper()
	must(s.t, filepath.WalkDir(filepath.Dir(s.home), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.Contains(path, ".claude") && !strings.Contains(path, ".codex") {
			var content []byte
			content, err = os.ReadFile(path)
			all += path + "\n" + string(content)
		}
		return err
	}))
	return all
}

func newChatSandbox(t *testing.T) *sandbox {
	t.Parallel()
	s := newSandbox(t)
	s.env = append(s.env, "DO_NOT_TRACK=1")
	return s
}

// addWorktree returns the folder of a new linked worktree.
func (s *sandbox) addWorktree(name string) string {
	s.git("commit", "-q", "--allow-empty", "-m", "first")
	s.git("worktree", "add", "-q", "../"+name)
	return filepath.Join(filepath.Dir(s.repo), name)
}
