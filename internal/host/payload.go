package host

import (
	"cmp"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/phases"
)

// readEvent reads the keys that the hosts have in common.
func readEvent(host phases.Host, payload store.Value) Event {
	e := Event{Event: phases.Event{Host: host}}
	var (
		promptID, notification, failure, reason, cursorVersion string
		background                                             store.Value
	)
	_ = store.Fields{
		"hook_event_name": &e.Name, "session_id": &e.SessionID, "transcript_path": &e.Transcript, "cwd": &e.Dir,
		"source": (*string)(&e.Source), "model": &e.Model, "permission_mode": &e.PermissionMode, "effort": store.Fields{"level": &e.Effort},
		"turn_id": &e.TurnID, "prompt_id": &promptID, "agent_id": &e.AgentID, "prompt": &e.Prompt,
		"tool_name": &e.Tool.Name, "tool_input": &e.Tool.Input, "tool_response": &e.Tool.Response,
		"notification_type": &notification, "error": &failure, "reason": &reason,
		"background_tasks": &background, "cursor_version": &cursorVersion,
	}.Decode(payload) // a key whose type a host has changed stays empty
	e.TurnID, e.Detail = cmp.Or(e.TurnID, promptID), cmp.Or(notification, failure, reason)
	for task := range background.Items() {
		if task.IsObject() {
			e.Background++
		}
	}
	if cursorVersion != "" {
		e.Host = phases.Cursor // it can run the hooks in Claude Code's settings
	}
	return e
}
