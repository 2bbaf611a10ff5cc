package host

// output is the reply that Claude Code, Codex and Gemini CLI all take. Codex drops
// all of it for one key that it does not know for the event, so each is set with care.
type output struct {
	SystemMessage string         `json:"systemMessage,omitempty"`
	Decision      string         `json:"decision,omitempty"`
	Reason        string         `json:"reason,omitempty"`
	Specific      specificOutput `json:"hookSpecificOutput,omitzero"`
}

type specificOutput struct {
	Event              string `json:"hookEventName"`
	Context            string `json:"additionalContext,omitempty"`
	PermissionDecision string `json:"permissionDecision,omitempty"`
	PermissionReason   string `json:"permissionDecisionReason,omitempty"`
}

func encodeCommon(event Event, reply Reply) any {
	out := output{SystemMessage: reply.Message}
	switch {
	case event.Kind == End || event.Kind == Interrupt:
		return nil
	case event.Kind == Prompt && reply.Refusal != "":
		out.Decision, out.Reason = "block", reply.Refusal
	case event.Kind == BeforeTool && reply.Refusal != "":
		out.Specific = specificOutput{Event: event.Name, PermissionDecision: "deny", PermissionReason: reply.Refusal}
	case event.TakesContext() && reply.Context != "":
		out.Specific = specificOutput{Event: event.Name, Context: reply.Context}
	}
	if out == (output{}) {
		return nil
	}
	return out
}
