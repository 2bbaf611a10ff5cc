package host

import (
	"cmp"
	"runtime"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/store"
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

func inspectCursor(event *Event, p payload, _ func(string) string) {
	event.SessionID = string(cmp.Or(p.ConversationID, p.SessionID)) // only the first is in every event
	event.Version = string(p.CursorVersion)
	event.Attended = p.BackgroundAgent != nil && !*p.BackgroundAgent
	if len(p.WorkspaceRoots) > 0 {
		event.Dir = string(p.WorkspaceRoots[0])
	}
	if runtime.GOOS == "windows" && strings.Index(event.Dir, ":") == 2 {
		event.Dir = event.Dir[1:] // a URL's path: /c:/Users
	}
	switch {
	case event.Kind == Stop && p.Status == "error":
		event.Kind = StopFailed
	case event.Name == "afterFileEdit":
		event.Tool.Name = "Edit"
		event.Tool.Input, _ = store.Marshal(toolInput{FilePath: p.FilePath})
	case event.Name == "afterShellExecution":
		event.Tool.Name = "Bash"
		event.Tool.Input, _ = store.Marshal(toolInput{Command: p.Command})
	}
}

type cursorOutput struct {
	Context     string `json:"additional_context,omitempty"`
	Continue    *bool  `json:"continue,omitempty"`
	UserMessage string `json:"user_message,omitempty"`
}

// encodeCursor drops a reply's Message: Cursor has no field that shows one.
func encodeCursor(event Event, reply Reply) any {
	switch {
	case event.Kind == Start && reply.Context != "":
		return cursorOutput{Context: reply.Context}
	case event.Kind == Prompt && reply.Refusal != "":
		return cursorOutput{Continue: new(false), UserMessage: reply.Refusal}
	}
	return nil
}
