package host

import (
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

func claude() adapter {
	return adapter{
		start: "SessionStart",
		events: map[string]Kind{
			"SessionStart": Start, "SessionEnd": End, "UserPromptSubmit": Prompt,
			"PreToolUse": BeforeTool, "PostToolUse": AfterTool, "PostToolUseFailure": ToolFailed,
			"PermissionRequest": Permission, "Notification": Notification,
			"Stop": Stop, "StopFailure": StopFailed,
		},
		inspect: inspectClaude,
		encode:  encodeCommon,
	}
}

func inspectClaude(event *Event, _ store.Value, getenv func(string) string) {
	event.PID = number(getenv("CLAUDE_PID"))
	// A script can claim an editor's entry point and so seem attended. It still gets
	// no question: a headless model has no tool to put one with.
	event.Attended = getenv("CLAUDE_CODE_SESSION_ATTENDED") == "1" && !strings.HasPrefix(getenv("CLAUDE_CODE_ENTRYPOINT"), "sdk")
	if agent, ok := strings.CutPrefix(getenv("AI_AGENT"), "claude-code_"); ok {
		version, _, _ := strings.Cut(agent, "_")
		event.Version = strings.Replace(version, "-", ".", 2)
	}
}
