package host

import "github.com/sessionorchestrator/session-orchestrator/internal/base/store"

// Reply is what a hook has to say. A host gets the parts that it takes for the event.
type Reply struct {
	// Message is for the person, and Context for the model.
	Message, Context string
	// Refusal stops a prompt or a tool call, and says why.
	Refusal string
}

// Line returns fields as one line of JSON without the empty ones, or nothing if all are.
func Line(fields store.Fields) string {
	if object := fields.Encode(); object != "{}" {
		return string(object) + "\n"
	}
	return ""
}

// CommonAnswer is the form that most hosts have from Claude Code. Codex
// drops all of it for one key that it does not know for the event.
func CommonAnswer(event Event, reply Reply) string {
	out := store.Fields{"systemMessage": &reply.Message}
	switch {
	case event.Kind == End || event.Kind == Interrupt:
		return ""
	case event.Kind == Prompt && reply.Refusal != "":
		out["decision"], out["reason"] = new("block"), &reply.Refusal
	case event.Kind == BeforeTool && reply.Refusal != "":
		out["hookSpecificOutput"] = store.Fields{
			"hookEventName": &event.Name, "permissionDecision": new("deny"), "permissionDecisionReason": &reply.Refusal,
		}
	case event.TakesContext() && reply.Context != "":
		out["hookSpecificOutput"] = store.Fields{"hookEventName": &event.Name, "additionalContext": &reply.Context}
	}
	return Line(out)
}
