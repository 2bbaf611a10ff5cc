package host

import (
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

func gemini() adapter {
	return adapter{
		start: "SessionStart",
		events: map[string]Kind{
			"SessionStart": Start, "SessionEnd": End, "BeforeAgent": Prompt,
			"BeforeTool": BeforeTool, "AfterTool": AfterTool, "Notification": Notification, "AfterAgent": Stop,
		},
		inspect: inspectGemini,
		encode:  encodeGemini,
	}
}

// inspectGemini leaves Attended false: Gemini CLI gives no sign that a person is there.
func inspectGemini(event *Event, _ store.Value, _ func(string) string) {
	// The first prompt comes with the start hooks' context before it, ours included.
	if strings.HasPrefix(event.Prompt, "<hook_context>") {
		_, typed, _ := strings.Cut(event.Prompt, "</hook_context>")
		event.Prompt = strings.TrimSpace(typed)
	}
}

func encodeGemini(event Event, reply Reply) store.Fields {
	if event.Kind == BeforeTool && reply.Refusal != "" {
		return store.Fields{"systemMessage": &reply.Message, "decision": new("deny"), "reason": &reply.Refusal}
	}
	return encodeCommon(event, reply)
}
