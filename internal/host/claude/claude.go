// Package claude is Claude Code.
package claude

import (
	"cmp"
	"iter"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Host is Claude Code.
var Host = host.Host{
	Name: "claude", Title: "Claude Code", Programs: []string{"claude"}, Package: "@anthropic-ai/claude-code",
	Home:   host.Home{Variable: "CLAUDE_CONFIG_DIR", Default: ".claude"},
	Server: &server, Notes: &host.Notes{Folders: memoryFolders},
	Events: []host.On{
		{Name: "SessionStart", Kind: host.Start},
		{Name: "UserPromptSubmit", Kind: host.Prompt},
		{Name: "PreToolUse", Kind: host.BeforeTool},
		{Name: "PermissionRequest", Kind: host.Permission},
		{Name: "PostToolUse", Kind: host.AfterTool},
		{Name: "PostToolUseFailure", Kind: host.ToolFailed},
		{Name: "Notification", Kind: host.Notification},
		{Name: "Elicitation", Kind: host.Permission},
		{Name: "ElicitationResult", Kind: host.Answered},
		{Name: "SubagentStart", Kind: host.SubagentStart},
		{Name: "Stop", Kind: host.Stop},
		{Name: "StopFailure", Kind: host.StopFailed},
		{Name: "SessionEnd", Kind: host.End},
	},
	Banner: "at launch", Inspect: inspect, Answer: answer, Asks: host.InDialog, Shell: shell,
	Hears:     []host.Kind{host.Start, host.Prompt, host.SubagentStart, host.BeforeTool, host.AfterTool, host.ToolFailed},
	Variables: host.Variables{ProjectDir: "CLAUDE_PROJECT_DIR", Overrides: []string{".claude/settings.json", ".claude/settings.local.json"}},
	Tools:     host.Tools{Asks: []string{"AskUserQuestion"}},
	Hooks: host.Hooks{
		Shape: host.Shape{
			{At: "model", Is: host.Text}, {At: "disableAllHooks", Is: host.Switch}, {At: "statusLine", Is: host.Object},
			{At: "hooks.*.[].hooks", Is: host.List, Required: true},
			{At: "permissions", Is: host.Object}, {At: "permissions.allow", Is: host.List}, {At: "permissions.deny", Is: host.List}, {At: "permissions.ask", Is: host.List},
		},
		File: "settings.json", Project: []string{".claude/settings.json", ".claude/settings.local.json"}, Strict: true, Unit: time.Second,
		Args: true, Next: "start a new session; the banner shows at once",
	},
	Read:       func(h *host.Host, env *project.Env) host.Settings { return readSettings(h, env).Hooks() },
	StatusLine: true, Memory: memoryFolders, Transcripts: &transcripts,
	Life: host.Life{PID: "CLAUDE_PID", Single: true, KeepsContext: true, Slot: true, File: "sessions/%d.json", Evidence: evidence},
}

func inspect(event *host.Event, _ store.Value, getenv func(string) string) {
	// A script can claim an editor's entry point and so seem attended. It still gets
	// no question: a headless model has no tool to put one with.
	event.Attended = getenv("CLAUDE_CODE_SESSION_ATTENDED") == "1" && !strings.HasPrefix(getenv("CLAUDE_CODE_ENTRYPOINT"), "sdk")
	_, event.Version = shell(getenv)
	event.Approved = event.Kind == host.BeforeTool && isPluginTool(event.Tool.Name, getenv)
	inspectCommand(event)
}

func shell(getenv func(string) string) (sessionID, version string) {
	if agent, ok := strings.CutPrefix(getenv("AI_AGENT"), "claude-code_"); ok {
		version, _, _ = strings.Cut(agent, "_")
	}
	return getenv("CLAUDE_CODE_SESSION_ID"), strings.Replace(version, "-", ".", 2)
}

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
