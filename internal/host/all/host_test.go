package all

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
)

func environment(pairs ...string) func(string) string {
	return func(name string) string {
		if i := slices.Index(pairs, name); i >= 0 {
			return pairs[i+1]
		}
		return ""
	}
}

func TestCapturedPayloads(t *testing.T) {
	for file, want := range map[string]struct {
		kind   host.Kind
		detail string
		edited string
	}{
		"claude/SessionStart.startup":         {kind: host.Start},
		"claude/SessionEnd.clear":             {kind: host.End, detail: "clear"},
		"claude/UserPromptSubmit":             {kind: host.Prompt},
		"claude/PreToolUse.Edit":              {kind: host.BeforeTool, edited: "/home/user/project/a.txt"},
		"claude/PostToolUse.Write":            {kind: host.AfterTool, edited: "/home/user/project/a.txt"},
		"claude/PostToolUseFailure.Bash":      {kind: host.ToolFailed, detail: "Exit code 2"},
		"claude/PermissionRequest.Bash":       {kind: host.Permission},
		"claude/Notification.idle_prompt":     {kind: host.Notification, detail: "idle_prompt"},
		"claude/Stop.background-running":      {kind: host.Stop},
		"claude/StopFailure.rate_limit":       {kind: host.StopFailed, detail: "rate_limit"},
		"claude/PreCompact.manual":            {},
		"codex/SessionStart.startup":          {kind: host.Start},
		"codex/UserPromptSubmit.in-subagent":  {kind: host.Prompt},
		"codex/PostToolUse.apply_patch":       {kind: host.AfterTool, edited: "a.txt"},
		"codex/Interrupt":                     {kind: host.Interrupt},
		"gemini/BeforeAgent.hook_context":     {kind: host.Prompt},
		"gemini/BeforeTool.run_shell_command": {kind: host.BeforeTool},
		"gemini/Notification.ToolPermission":  {kind: host.Notification, detail: "ToolPermission"},
		"gemini/AfterAgent":                   {kind: host.Stop},
		"gemini/SessionEnd.exit":              {kind: host.End, detail: "exit"},
	} {
		raw, err := os.ReadFile("testdata/" + file + ".json")
		if err != nil {
			t.Fatal(err)
		}
		got := Parse(Named(filepath.Dir(file)), raw, "/elsewhere", environment())
		if got.Kind != want.kind || !strings.HasPrefix(got.Detail, want.detail) || strings.Join(got.Tool.Files().Edited, " ") != want.edited ||
			got.Dir != "/home/user/project" || got.SessionID == "" || strings.Contains(got.Prompt, "hook_context") {
			t.Errorf("%s: got %+v", file, got)
		}
	}
}

func TestAFieldOfAnotherTypeSpoilsNoOther(t *testing.T) {
	got := Parse(Named("claude"), []byte(`{"effort":"high","model":{"id":"m"},"workspace_roots":7,"background_tasks":{},"is_background_agent":"no","hook_event_name":"Stop","session_id":"s"}`), "/", environment())
	if got.Kind != host.Stop || got.SessionID != "s" {
		t.Errorf("got %+v", got)
	}
}

func TestAttended(t *testing.T) {
	codexStart := func(source, meta string) string {
		transcript := filepath.Join(t.TempDir(), "rollout.jsonl")
		if err := os.WriteFile(transcript, []byte(`{"payload":`+meta+"}\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		payload, _ := json.Marshal(map[string]string{"source": source, "transcript_path": transcript})
		return string(payload)
	}
	tui := environment("CLAUDE_CODE_SESSION_ATTENDED", "1", "CLAUDE_CODE_ENTRYPOINT", "cli")
	for _, test := range []struct {
		host, payload string
		getenv        func(string) string
		want          bool
	}{
		{"claude", "{}", tui, true},
		{"claude", "{}", environment("CLAUDE_CODE_SESSION_ATTENDED", "0", "CLAUDE_CODE_ENTRYPOINT", "sdk-cli"), false},
		{"claude", "{}", environment(), false},
		{"codex", codexStart("startup", `{"originator":"codex-tui","source":"vscode"}`), tui, true},
		{"codex", codexStart("resume", `{"originator":"codex-tui","source":"cli"}`), tui, false},
		{"codex", codexStart("startup", `{"originator":"codex_exec","source":"exec"}`), tui, false},
		{"codex", codexStart("startup", `{"originator":"codex-tui","source":{"subagent":{}}}`), tui, false},
		{"codex", `{"transcript_path":null}`, tui, false},
		{"gemini", "{}", tui, false},
		{"cursor", `{"is_background_agent":false}`, tui, true},
		{"cursor", `{"is_background_agent":true}`, tui, false},
		{"cursor", "{}", tui, false},
	} {
		if got := Parse(Named(test.host), []byte(test.payload), "/", test.getenv); got.Attended != test.want {
			t.Errorf("%s %s: attended is %v", test.host, test.payload, got.Attended)
		}
	}
}

func TestEachHostGetsOnlyItsOwnKeys(t *testing.T) {
	both, refusal := host.Reply{Message: "m", Context: "c"}, host.Reply{Refusal: "r"}
	for _, test := range []struct {
		host, event string
		reply       host.Reply
		want        string
	}{
		{"claude", "SessionStart", both, `{"systemMessage":"m","hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"c"}}`},
		{"claude", "PreToolUse", host.Reply{Context: "c"}, `{"hookSpecificOutput":{"hookEventName":"PreToolUse","additionalContext":"c"}}`},
		{"claude", "SessionStart", host.Reply{}, ""},
		{"codex", "Stop", both, `{"systemMessage":"m"}`},
		{"codex", "SessionEnd", both, ""},
		{"codex", "UserPromptSubmit", refusal, `{"decision":"block","reason":"r"}`},
		{"codex", "PreToolUse", refusal, `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"r"}}`},
		{"gemini", "BeforeAgent", host.Reply{Context: "c"}, `{"hookSpecificOutput":{"hookEventName":"BeforeAgent","additionalContext":"c"}}`},
		{"gemini", "BeforeTool", refusal, `{"decision":"deny","reason":"r"}`},
		{"cursor", "sessionStart", both, `{"additional_context":"c"}`},
		{"cursor", "beforeSubmitPrompt", refusal, `{"continue":false,"user_message":"r"}`},
		{"cursor", "stop", both, ""},
	} {
		got := Named(test.host).Answer(Parse(Named(test.host), []byte(`{"hook_event_name":"`+test.event+`"}`), "/", environment()), test.reply)
		if !sameJSON(got, test.want) {
			t.Errorf("%s %s: got %s", test.host, test.event, got)
		}
	}
}

func sameJSON(a, b string) bool {
	var first, second any
	return a == b || json.Unmarshal([]byte(a), &first) == nil && json.Unmarshal([]byte(b), &second) == nil && reflect.DeepEqual(first, second)
}

func TestShellCommandsNameFiles(t *testing.T) {
	for command, want := range map[string]string{
		"sed -n '1,20p' src/a.go|head":     "src/a.go",
		`cat "my docs/a b.md"`:             "my docs/a b.md",
		`cat my\ docs/a.md`:                "my docs/a.md",
		"cd src && wc -l <./a.go":          "src/a.go",
		"lint --config=conf/a.yml":         "conf/a.yml",
		"git show HEAD~2:src/a.go":         "src/a.go",
		"code src/a.go:12":                 "src/a.go",
		`bash -lc "nl -ba src/a.go | sed"`: "src/a.go",
	} {
		input := store.Fields{"command": &command}.Encode()
		if got := (host.Tool{Name: "Bash", Input: input}).Files(); !slices.Contains(got.Named, filepath.FromSlash(want)) || got.Edited != nil {
			t.Errorf("%s: got %q", command, got)
		}
	}
}

func FuzzPayload(f *testing.F) {
	f.Add([]byte(`{"hook_event_name":"PreToolUse","tool_input":{"command":"cd a; cat 'b c' x=:"}}`))
	f.Add([]byte(`{"cursor_version":"1","hook_event_name":"afterFileEdit","workspace_roots":[null],"file_path":"a"}`))
	f.Fuzz(func(t *testing.T, raw []byte) {
		for _, name := range Names() {
			event := Parse(Named(name), raw, "/", environment())
			output := event.Host.Answer(event, host.Reply{Message: event.Prompt, Context: strings.Join(event.Tool.Files().Named, " ")})
			if output != "" && !json.Valid([]byte(output)) || event.Dir == "" {
				t.Errorf("%s: got %s", name, output)
			}
		}
	})
}
