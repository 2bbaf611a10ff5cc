// Package qwen is Qwen Code.
package qwen

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Host is Qwen Code. It gives no sure sign that a person is there, so it asks nothing.
var Host = host.Host{
	Name: "qwen", Title: "Qwen Code", Programs: []string{"qwen"},
	Home: host.Home{Variable: "QWEN_HOME", Default: ".qwen"},
	Events: []host.On{
		{Name: "SessionStart", Kind: host.Start},
		{Name: "UserPromptSubmit", Kind: host.Prompt},
		{Name: "PreToolUse", Kind: host.BeforeTool},
		{Name: "PermissionRequest", Kind: host.Permission},
		{Name: "PostToolUse", Kind: host.AfterTool},
		{Name: "PostToolUseFailure", Kind: host.ToolFailed},
		{Name: "Notification", Kind: host.Notification},
		{Name: "Stop", Kind: host.Stop},
		{Name: "StopFailure", Kind: host.StopFailed},
		{Name: "SessionEnd", Kind: host.End},
	},
	Banner: "after the first answer", ShowsAtStop: true, Inspect: inspect, Recognises: recognises, Answer: host.CommonAnswer,
	Hears: []host.Kind{host.Start, host.Prompt, host.AfterTool},
	Tools: host.Tools{
		Reads: []string{
			"read_file", "read_many_files", "list_directory", "glob", "grep_search", "web_fetch", "web_search",
			"todo_write", "agent", "list_agents", "tool_search", "ask_user_question",
		},
		Edits: []string{"write_file", "edit", "notebook_edit"}, Shell: []string{shellTool}, Skill: []string{"skill"},
	},
	Shell:     shell,
	Variables: host.Variables{ProjectDir: "QWEN_PROJECT_DIR", Overrides: []string{".qwen/settings.json"}, Defaults: []string{".qwen/.env", ".env"}},
	Hooks: host.Hooks{
		File: "settings.json", Project: []string{".qwen/settings.json"},
		Unit: time.Millisecond, // newer releases take 1000 or more for that too
		Keys: []host.Key{{Name: "name", Value: self.Name}, {Name: "shell", Value: "powershell", GOOS: "windows"}},
		Next: "start a new session; the banner follows the first answer",
	},
	Read: read, Quote: host.Unexpanded,
	Life:   host.Life{Single: true, QuitsSilently: true},
	Server: &server, Transcripts: &transcripts,
}

var server = host.Server{
	File: (*host.Host).UserFile, Key: "mcpServers",
	Entry:     func(program string) string { return host.CommonEntry(program) },
	Approvals: []host.Rules{{File: "settings.json", List: []string{"permissions", "allow"}, Rule: "mcp__" + self.Name + "__%s"}},
	Prefix:    "mcp__" + self.Name + "__", Client: "qwen-cli",
}

const shellTool = "run_shell_command"

// recognises is there since Qwen Code runs extensions made for other hosts, and sets their variables.
// Its own are inherited by a host that it starts, whose session is then another.
func recognises(_ string, payload store.Value, getenv func(string) string) bool {
	if getenv("QWEN_PROJECT_DIR") == "" {
		return false
	}
	id := payload.Get("session_id").Text()
	return id != "" && (id == getenv("QWEN_CODE_SESSION_ID") || strings.HasSuffix(filepath.ToSlash(payload.Get("transcript_path").Text()), "/chats/"+id+".jsonl"))
}

func shell(getenv func(string) string) (sessionID, version string) {
	return getenv("QWEN_CODE_SESSION_ID"), getenv("QWEN_CODE_STARTUP_VERSION")
}

func inspect(e *host.Event, payload store.Value, getenv func(string) string) {
	_, e.Version = shell(getenv)
	if e.Tool.Name == shellTool {
		e.Tool.In = e.Tool.Input.Get("directory").Text()
	}
	switch e.PermissionMode {
	case "yolo":
		e.PermissionMode = "bypassPermissions"
	case "auto_edit", "auto-edit":
		e.PermissionMode = "acceptEdits"
	}
	switch {
	case e.Kind == host.Prompt:
		if e.Prompt = cmp.Or(payload.Get("submitted_prompt").Text(), transcript.Typed(e.Prompt)); e.Prompt == "" {
			e.Kind = "" // it fires again after each round of tools
		}
	case e.Kind == host.Notification && e.Detail == "idle_prompt":
		e.Kind = host.Interrupt // nothing else follows a refusal or Esc
	case e.Kind == host.Stop:
		for task := range payload.Get("background_tasks").Items() {
			if task.IsObject() && task.Get("status").Text() != "running" {
				e.Background--
			}
		}
	case e.Tool.Name == shellTool && e.Kind == host.AfterTool:
		e.Tool.Outcome, e.Tool.Output = outcome(transcript.TextOf(e.Tool.Response.Get("llmContent")))
	case e.Tool.Name == shellTool && e.Kind == host.ToolFailed:
		e.Tool.Outcome, e.Tool.Output = outcome(e.Detail)
	}
}

func read(h *host.Host, env *project.Env) host.Settings {
	settings := h.ReadFiles(env, h.HookArguments())
	for _, file := range settings.Files {
		if file.Root.Get("disableAllHooks") == "true" {
			settings.TurnOn = "remove disableAllHooks from its settings"
		}
	}
	return settings
}
