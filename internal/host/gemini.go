package host

import "strings"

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
func inspectGemini(event *Event, _ payload, _ func(string) string) {
	// The first prompt comes with the start hooks' context before it, ours included.
	if strings.HasPrefix(event.Prompt, "<hook_context>") {
		_, typed, _ := strings.Cut(event.Prompt, "</hook_context>")
		event.Prompt = strings.TrimSpace(typed)
	}
}

func encodeGemini(event Event, reply Reply) any {
	if event.Kind == BeforeTool && reply.Refusal != "" {
		return output{SystemMessage: reply.Message, Decision: "deny", Reason: reply.Refusal}
	}
	return encodeCommon(event, reply)
}
