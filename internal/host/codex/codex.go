// Package codex is the Codex CLI.
package codex

import (
	"cmp"
	"math"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Host is Codex.
var Host = host.Host{
	Name: "codex", Title: "Codex", Programs: []string{"codex"}, Package: "@openai/codex",
	Home:   host.Home{Variable: "CODEX_HOME", Default: ".codex"},
	Server: &server,
	Events: []host.On{
		{Name: "SessionStart", Kind: host.Start},
		{Name: "UserPromptSubmit", Kind: host.Prompt},
		{Name: "PreToolUse", Kind: host.BeforeTool},
		{Name: "PermissionRequest", Kind: host.Permission},
		{Name: "PostToolUse", Kind: host.AfterTool},
		{Name: "SubagentStart", Kind: host.SubagentStart},
		{Name: "Stop", Kind: host.Stop},
		{Name: "Interrupt", Kind: host.Interrupt, Brief: true},
		{Name: "SessionEnd", Kind: host.End, Brief: true},
	},
	Banner: "after the first prompt", Inspect: inspect, Answer: host.CommonAnswer, Asks: host.InMessage, Sandboxed: true, Shell: shell,
	Hears: []host.Kind{host.Start, host.Prompt, host.SubagentStart, host.BeforeTool, host.AfterTool},
	Tools: host.Tools{
		Reads: []string{"view_image", "update_plan", "spawn_agent", "request_user_input", "request_user_input_async"},
		Asks:  []string{"request_user_input"},
	},
	PowerShell: true,
	Variables:  host.Variables{Overrides: []string{".codex/config.toml", ".codex/hooks.json"}, Defaults: []string{".codex/.env"}},
	Hooks: host.Hooks{
		File: "hooks.json", Project: []string{".codex/hooks.json"}, Unit: time.Second, Trust: "/hooks",
		Strict: true, Unmarked: true, Shape: host.Shape{{At: "description", Is: host.Text}, {At: "*", Is: host.Nothing}},
		Next: "in Codex, trust the hooks in /hooks; the banner follows the first prompt",
	},
	Read:        func(h *host.Host, env *project.Env) host.Settings { return readSettings(h, env).Hooks() },
	Transcripts: &transcripts,
	Life:        host.Life{LateEnd: true, KeepsContext: true, Slot: true, Evidence: evidence},
}

func shell(getenv func(string) string) (sessionID, version string) {
	return cmp.Or(getenv("CODEX_SESSION_ID"), getenv("CODEX_THREAD_ID")), getenv("CODEX_VERSION")
}

// inspect reads the transcript's first line: nothing else tells the TUI from a script.
func inspect(event *host.Event, _ store.Value, _ func(string) string) {
	if event.Kind != host.Start || event.Transcript == "" {
		return
	}
	file, _, err := store.Open(event.Transcript, math.MaxInt64)
	if err != nil {
		return
	}
	defer file.Close()
	var meta store.Value // an internal format: we do without if it changes
	_ = store.ScanLines(file, func(line store.Line) bool {
		first, _ := store.ParseValue(line.Text)
		meta = first.Get("payload")
		return false
	})
	// The line dates from the session's creation, so it says nothing of who resumed it.
	if event.Source == "" || event.Source == host.Startup || event.Source == host.Clear {
		source := meta.Get("source").Text() // an object for a subagent
		event.Version = meta.Get("cli_version").Text()
		event.Attended = meta.Get("originator").Text() == "codex-tui" && source != "" && source != "exec"
	}
}

// evidence returns how the latest turn ended, if it has.
func evidence(trail host.Trail) host.State {
	if !trail.State.InTurn() {
		return ""
	}
	for row := range trail.Rows {
		if row.Get("type").Text() != "event_msg" {
			continue
		}
		var (
			event, turn string
			failure     store.Value
		)
		_ = store.Fields{"type": &event, "turn_id": &turn, "error": &failure}.Decode(row.Get("payload")) // what could be read is used
		switch {
		case event == "task_started", turn != "" && turn == trail.PreviousTurn:
			return ""
		case event == "task_complete" && failure != "":
			return host.Failed
		case event == "task_complete", event == "turn_aborted":
			return host.Idle
		}
	}
	return ""
}
