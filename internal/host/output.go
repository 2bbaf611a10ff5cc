package host

import "github.com/sessionorchestrator/session-orchestrator/internal/base/store"

// encodeCommon gives the reply that Claude Code, Codex and Gemini CLI all take. Codex
// drops all of it for one key that it does not know for the event.
func encodeCommon(event Event, reply Reply) store.Fields {
	out := store.Fields{"systemMessage": &reply.Message}
	switch {
	case event.Kind == End || event.Kind == Interrupt:
		return nil
	case event.Kind == Prompt && reply.Refusal != "":
		out["decision"], out["reason"] = new("block"), &reply.Refusal
	case event.Kind == BeforeTool && reply.Refusal != "":
		out["hookSpecificOutput"] = store.Fields{
			"hookEventName": &event.Name, "permissionDecision": new("deny"), "permissionDecisionReason": &reply.Refusal,
		}
	case event.TakesContext() && reply.Context != "":
		out["hookSpecificOutput"] = store.Fields{"hookEventName": &event.Name, "additionalContext": &reply.Context}
	}
	return out
}
