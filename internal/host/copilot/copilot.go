// Package copilot is GitHub Copilot CLI.
package copilot

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Host is Copilot CLI. It gives no sure sign that a person is there, so it asks nothing.
var Host = host.Host{
	Name: "copilot", Title: "Copilot CLI", Programs: []string{"copilot"},
	Home: host.Home{Variable: "COPILOT_HOME", Default: ".copilot"},
	Events: []host.On{
		{Name: "SessionStart", Kind: host.Start},
		{Name: "PreCompact", Kind: host.Start},
		{Name: "UserPromptSubmit", Kind: host.Prompt},
		{Name: "PreToolUse", Kind: host.BeforeTool},
		{Name: "Notification", Kind: host.Notification},
		{Name: "PostToolUse", Kind: host.AfterTool},
		{Name: "PostToolUseFailure", Kind: host.ToolFailed},
		{Name: "Stop", Kind: host.Stop},
		{Name: "ErrorOccurred", Kind: host.StopFailed},
		{Name: "SessionEnd", Kind: host.End},
	},
	Banner: "after the first prompt", Inspect: inspect, Recognises: recognises, Answer: answer,
	Hears: []host.Kind{host.Start, host.Prompt, host.BeforeTool, host.AfterTool},
	Tools: host.Tools{Reads: []string{"report_intent", "list_agents", "read_agent", "list_bash", "read_bash"}, Skill: []string{"skill"}, PathKey: "path"},
	Shell: func(getenv func(string) string) (string, string) { return getenv("COPILOT_AGENT_SESSION_ID"), "" },
	Variables: host.Variables{
		ProjectDir: "COPILOT_PROJECT_DIR", // a hook's entry takes an "env"
		Overrides:  []string{".github/hooks/*.json", ".github/copilot/settings.json", ".github/copilot/settings.local.json"},
	},
	Hooks: host.Hooks{
		File: "hooks/" + self.Name + ".json", Strict: true, Flat: true, Denies: true, Unit: time.Second, Timeout: "timeoutSec",
		Keys: []host.Key{{Name: "type", Value: "command"}},
		Next: "start a new session; the banner follows the first prompt",
	},
	Read: read, PowerShell: true,
	Life:   host.Life{LateStart: true, Evidence: evidence},
	Server: &server, Transcripts: &transcripts,
}

var server = host.Server{
	File:    func(h *host.Host, env *project.Env) string { return project.Under(h.Folder(env), "mcp-config.json") },
	Entry:   func(program string) string { return host.CommonEntry(program, `"type":"local"`, `"tools":["*"]`) },
	Unasked: true, // no setting approves a tool everywhere, so the hook does
	Key:     "mcpServers", Prefix: self.Name + "-", Client: "copilot",
	Caller: func(_ store.Value, getenv func(string) string) host.Caller {
		return host.Caller{SessionID: getenv("COPILOT_AGENT_SESSION_ID")}
	},
}

func read(h *host.Host, env *project.Env) host.Settings {
	hooks := h.ReadFiles(env, h.HookArguments())
	settings, _ := h.ReadFile(project.Under(h.Folder(env), "settings.json"), "disableAllHooks") // Copilot itself tells of one that it cannot read
	if settings.Get("disableAllHooks") == "true" {
		hooks.TurnOn = "remove disableAllHooks from its settings"
	}
	return hooks
}

// recognises is there since Copilot runs a project's Claude Code hooks. Its variable is
// inherited by a Claude Code that it starts, but that one's payloads have no timestamp.
func recognises(registered string, payload store.Value, getenv func(string) string) bool {
	return registered == "claude" && getenv("COPILOT_CLI") != "" && payload.Get("timestamp") != ""
}

func inspect(e *host.Event, payload store.Value, getenv func(string) string) {
	var id, parent, firstPrompt, failedIn string
	_ = store.Fields{ // a key whose type Copilot has changed stays empty
		"sessionId": &id, "parent_agent_id": &parent, "initial_prompt": &firstPrompt, "error_context": &failedIn,
		"tool_result": store.Fields{"text_result_for_llm": &e.Tool.Response}, "error": store.Fields{"name": &e.Detail},
	}.Decode(payload)
	e.SessionID, e.Version = cmp.Or(parent, e.SessionID, id), getenv("COPILOT_CLI_BINARY_VERSION")
	// Its loader always says where the program is, and names itself only under the full screen.
	e.Scripted = getenv("COPILOT_CLI_RESOLVED_DIST_DIR") != "" && getenv("COPILOT_LOADER_PID") == ""
	if e.Transcript == "" && filepath.IsLocal(e.SessionID) { // few of its events name it
		path := project.Under(e.Host.Home.In(project.UserDirs(getenv).Home, getenv), "session-state", e.SessionID, "events.jsonl")
		if _, written := transcript.File(path); written {
			e.Transcript = path
		} else {
			e.Awaited = path // the first prompt can come before the file
		}
	}
	switch {
	case e.Name == "PreCompact": // no start follows, and the start's context is in what gets summed up
		if e.Source, e.Deaf = host.Compact, true; e.AgentID != "" {
			e.Kind = ""
		}
	case e.Kind == host.Start:
		if e.Prompt = firstPrompt; e.Source != host.Resume {
			e.Source = host.Startup
		}
	case e.Kind == host.StopFailed && failedIn != "" && failedIn != "model_call":
		e.Kind = "" // the turn goes on
	case e.Kind == host.AfterTool && e.Tool.Name == "Bash":
		e.Tool.Outcome, e.Tool.Output = outcome(e.Tool.Response.Text())
	case e.Kind == host.BeforeTool && strings.HasPrefix(e.Tool.Name, server.Prefix):
		if tool := strings.TrimPrefix(e.Tool.Name, server.Prefix); slices.Contains(host.ServerTools, tool) {
			_, e.Approved = e.Host.ToolName(project.NewEnv(e.Host.Name, e.Dir, "", time.Time{}, getenv), tool)
		}
	case e.Tool.Input.IsString(): // a patch
		e.Tool.Input = store.Fields{"command": &e.Tool.Input}.Encode()
	}
}

// answer puts a message before the object, as a line of progress. A script would find that in its output, and gets none.
func answer(e host.Event, reply host.Reply) (output string) {
	if reply.Message != "" && !e.Scripted && e.Kind != host.End {
		output = host.Line(store.Fields{"type": new("progress"), "message": &reply.Message})
	}
	switch {
	case e.Kind == host.BeforeTool && reply.Refusal != "":
		output += host.Line(store.Fields{"permissionDecision": new("deny"), "permissionDecisionReason": &reply.Refusal})
	case e.Approved:
		output += host.Line(store.Fields{"permissionDecision": new("allow"), "additionalContext": &reply.Context})
	case e.TakesContext():
		output += host.Line(store.Fields{"additionalContext": &reply.Context})
	}
	return output
}

// evidence tells what became of a question to the person, and of a turn that they cut short. No hook does.
// Esc Esc takes an unanswered prompt back out of the transcript, and may leave a checkpoint in its place.
func evidence(trail host.Trail) (state host.State) {
	if !trail.State.InTurn() {
		return ""
	}
	for row := range trail.Rows {
		switch kind := row.Get("type").Text(); kind {
		case "abort":
			return host.Idle
		case "session.usage_checkpoint":
			state = host.Idle
		case "permission.completed":
			result := row.Get("data").Get("result")
			decision := result.Get("kind").Text()
			if decision == "cancelled" { // by an abort, whose row can come before or after this one
				continue
			}
			if decision == "denied-interactively-by-user" && result.Get("feedback") == "" {
				return host.Idle
			}
			return host.Working
		case "permission.requested", "user.message", "assistant.turn_start":
			return ""
		default:
			if !strings.HasPrefix(kind, "session.") && state != "" { // the turn is still there
				return ""
			}
		}
	}
	if trail.Rewound() {
		return host.Idle
	}
	return state
}
