package host

import (
	"cmp"
	"runtime"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

func cursor() adapter {
	return adapter{
		start: "sessionStart",
		events: map[string]Kind{
			"sessionStart": Start, "sessionEnd": End, "beforeSubmitPrompt": Prompt,
			"afterFileEdit": AfterTool, "afterShellExecution": AfterTool, "stop": Stop,
			// What it may call them when it runs the hooks in Claude Code's settings.
			"SessionStart": Start, "SessionEnd": End, "UserPromptSubmit": Prompt, "Stop": Stop,
		},
		inspect: inspectCursor,
		encode:  encodeCursor,
	}
}

func inspectCursor(event *Event, payload store.Value, _ func(string) string) {
	event.SessionID = cmp.Or(payload.Get("conversation_id").Text(), event.SessionID) // only the first is in every event
	event.Version = payload.Get("cursor_version").Text()
	event.Attended = payload.Get("is_background_agent") == "false"
	if roots := payload.Get("workspace_roots").Texts(); len(roots) > 0 {
		event.Dir = roots[0]
	}
	if runtime.GOOS == "windows" && strings.Index(event.Dir, ":") == 2 {
		event.Dir = event.Dir[1:] // a URL's path: /c:/Users
	}
	// Its tool events have at the top what the others put in tool_input.
	switch {
	case event.Kind == Stop && payload.Get("status").Text() == "error":
		event.Kind = StopFailed
	case event.Name == "afterFileEdit":
		event.Tool = Tool{Name: "Edit", Input: payload}
	case event.Name == "afterShellExecution":
		event.Tool = Tool{Name: "Bash", Input: payload}
	}
}

// encodeCursor drops a reply's Message: Cursor has no field that shows one.
func encodeCursor(event Event, reply Reply) store.Fields {
	switch {
	case event.Kind == Start:
		return store.Fields{"additional_context": &reply.Context}
	case event.Kind == Prompt && reply.Refusal != "":
		return store.Fields{"continue": new(store.Value("false")), "user_message": &reply.Refusal}
	}
	return nil
}
