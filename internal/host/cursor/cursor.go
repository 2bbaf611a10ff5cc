// Package cursor is Cursor.
package cursor

import (
	"cmp"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
)

// Host is Cursor.
var Host = host.Host{
	Name: "cursor", Title: "Cursor", Programs: []string{"cursor-agent", "cursor"},
	Home:   host.Home{Default: ".cursor"},
	Server: &server,
	Events: []host.On{
		{Name: "sessionStart", Kind: host.Start},
		{Name: "beforeSubmitPrompt", Kind: host.Prompt},
		{Name: "afterFileEdit", Kind: host.AfterTool},
		{Name: "afterShellExecution", Kind: host.AfterTool},
		{Name: "stop", Kind: host.Stop},
		{Name: "sessionEnd", Kind: host.End},
	},
	Inspect: inspect, Recognises: recognises, Answer: answer, Asks: host.ThroughModel,
	Hears:      []host.Kind{host.Start},
	PowerShell: true,
	Variables:  host.Variables{ProjectDir: "CURSOR_PROJECT_DIR", Overrides: []string{".cursor/hooks.json", ".vscode/settings.json"}},
	Hooks: host.Hooks{
		File: "hooks.json", Project: []string{".cursor/hooks.json"}, Flat: true, Unit: time.Second,
		Next: "restart Cursor; the model gets the context, but Cursor cannot show the banner",
	},
	Life: host.Life{Slot: true},
}

// recognises is there since Cursor can run the hooks in Claude Code's settings.
func recognises(_ string, payload store.Value, _ func(string) string) bool {
	return strings.Contains(string(payload), "cursor_version") && payload.Get("cursor_version").Text() != ""
}

func inspect(event *host.Event, payload store.Value, _ func(string) string) {
	switch event.Name { // what it may call its events when it runs Claude Code's hooks
	case "SessionStart":
		event.Kind = host.Start
	case "SessionEnd":
		event.Kind = host.End
	case "UserPromptSubmit":
		event.Kind = host.Prompt
	case "Stop":
		event.Kind = host.Stop
	}
	event.SessionID = cmp.Or(payload.Get("conversation_id").Text(), event.SessionID) // only the first is in every event
	event.Version = payload.Get("cursor_version").Text()
	event.Attended = payload.Get("is_background_agent") == "false"
	if roots := payload.Get("workspace_roots").Texts(); len(roots) > 0 {
		event.Dir, event.Roots = roots[0], roots[1:]
	}
	// Its tool events have at the top what the others put in tool_input.
	switch {
	case event.Kind == host.Stop && payload.Get("status").Text() == "error":
		event.Kind = host.StopFailed
	case event.Name == "afterFileEdit":
		event.Tool = host.Tool{Name: "Edit", Input: payload}
	case event.Name == "afterShellExecution":
		event.Tool = host.Tool{Name: "Bash", Input: payload}
	}
}

// answer drops a reply's Message: Cursor has no field that shows one.
func answer(event host.Event, reply host.Reply) string {
	switch {
	case event.Kind == host.Start:
		return host.Line(store.Fields{"additional_context": &reply.Context})
	case event.Kind == host.Prompt && reply.Refusal != "":
		return host.Line(store.Fields{"continue": new(store.Value("false")), "user_message": &reply.Refusal})
	}
	return ""
}
