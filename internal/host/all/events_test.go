package all

import (
	"os"
	"path"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
)

// gist is what the features take from an event.
type gist struct {
	Kind           host.Kind
	Source         host.Source
	Prompt, Edited string
	Outcome        transcript.Outcome
	Subagent       bool
}

func TestCapturedEventsInOtherShapes(t *testing.T) {
	const prompt, file = "hi @@echo", "/home/user/project/a.txt"
	for name, want := range map[string]gist{
		"opencode/session.created.tui":      {Kind: host.Start, Source: host.Startup},
		"opencode/session.created.subagent": {Subagent: true},
		"opencode/chat.message":             {Kind: host.Prompt, Prompt: prompt},
		"opencode/tool.execute.after.edit":  {Kind: host.AfterTool, Edited: file},
		"opencode/tool.execute.after.bash":  {Kind: host.AfterTool, Outcome: transcript.Succeeded},
		"opencode/permission.asked":         {Kind: host.Permission},

		"copilot/SessionStart.new":               {Kind: host.Start, Source: host.Startup, Prompt: prompt},
		"copilot/PreCompact.manual":              {Kind: host.Start, Source: host.Compact},
		"copilot/PostToolUse.Edit":               {Kind: host.AfterTool, Edited: file},
		"copilot/PostToolUse.Bash":               {Kind: host.AfterTool, Outcome: transcript.Succeeded},
		"copilot/Notification.permission_prompt": {Kind: host.Notification},
		"copilot/ErrorOccurred":                  {Kind: host.StopFailed},

		"qwen/UserPromptSubmit":                     {Kind: host.Prompt, Prompt: prompt},
		"qwen/UserPromptSubmit.after-tool":          {},
		"qwen/PostToolUse.edit":                     {Kind: host.AfterTool, Edited: file},
		"qwen/PostToolUseFailure.run_shell_command": {Kind: host.ToolFailed, Outcome: transcript.Failed},
		"qwen/Notification.idle_prompt":             {Kind: host.Interrupt},

		"pi/session_start.new.tui":  {Kind: host.Start, Source: host.Clear},
		"pi/session_compact.manual": {Kind: host.Start, Source: host.Compact},
		"pi/before_agent_start":     {Kind: host.Prompt, Prompt: prompt},
		"pi/tool_result.edit":       {Kind: host.AfterTool, Edited: "a.txt"},
		"pi/tool_result.bash":       {Kind: host.AfterTool, Outcome: transcript.Succeeded},
		"pi/agent_settled.aborted":  {Kind: host.Interrupt},
	} {
		raw, err := os.ReadFile("testdata/" + name + ".json")
		e := Parse(Named(path.Dir(name)), raw, "/", environment())
		got := gist{e.Kind, e.Source, e.Prompt, strings.Join(e.Tool.Files().Edited, " "), e.Tool.Outcome, e.AgentID != ""}
		if diff := cmp.Diff(want, got); diff != "" || err != nil || e.SessionID == "" {
			t.Errorf("%s, of the session %q: %v\n%s", name, e.SessionID, err, diff)
		}
	}
}

func TestTheRealHostIsTold(t *testing.T) {
	const stamped = `{"session_id":"s","timestamp":"2026-01-31T09:00:00Z"}`
	inCopilot, inQwen := environment("COPILOT_CLI", "1"), environment("QWEN_PROJECT_DIR", "/p", "QWEN_CODE_SESSION_ID", "s")
	for name, c := range map[string]struct {
		registered, payload string
		getenv              func(string) string
		want                string
	}{
		"Copilot runs a project's hook":    {"claude", stamped, inCopilot, "copilot"},
		"Copilot's shell runs Claude Code": {"claude", `{"session_id":"s"}`, inCopilot, "claude"},
		"Copilot's shell runs Gemini CLI":  {"gemini", stamped, inCopilot, "gemini"},
		"Qwen Code runs an extension":      {"gemini", stamped, inQwen, "qwen"},
		"Qwen Code's hook runs Gemini CLI": {"gemini", `{"session_id":"other"}`, inQwen, "gemini"},
		"Cursor runs Claude Code's hook":   {"claude", `{"cursor_version":"1"}`, environment(), "cursor"},
	} {
		if got := Parse(Named(c.registered), []byte(c.payload), "/", c.getenv).Host.Name; got != c.want {
			t.Errorf("%s: taken for %s", name, got)
		}
	}
}

func FuzzARelayNamesItsProgram(f *testing.F) {
	f.Add("C:\\a \"b\"\\é;\nconst program = `${x}`.exe")
	f.Fuzz(func(t *testing.T, program string) {
		text := string(Named("pi").RelayFile(program))
		if got := host.RelayProgram(text); got != program && utf8.ValidString(program) || strings.Count(text, "\nexport ") != 1 {
			t.Errorf("%q is read as %q in:\n%s", program, got, text)
		}
	})
}
