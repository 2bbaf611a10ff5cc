package host

import (
	"cmp"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/phases"
)

// payload is the part of any host's input that we read.
type payload struct {
	Event          text `json:"hook_event_name"`
	SessionID      text `json:"session_id"`
	Transcript     text `json:"transcript_path"`
	Dir            text `json:"cwd"`
	Source         text `json:"source"`
	Model          text `json:"model"`
	PermissionMode text `json:"permission_mode"`
	Effort         struct {
		Level text `json:"level"`
	} `json:"effort"`
	TurnID   text `json:"turn_id"`
	PromptID text `json:"prompt_id"`
	AgentID  text `json:"agent_id"`
	Prompt   text `json:"prompt"`

	ToolName     text            `json:"tool_name"`
	ToolUseID    text            `json:"tool_use_id"`
	ToolInput    json.RawMessage `json:"tool_input"`
	ToolResponse json.RawMessage `json:"tool_response"`

	Reason           text              `json:"reason"`
	Error            text              `json:"error"`
	NotificationType text              `json:"notification_type"`
	BackgroundTasks  []json.RawMessage `json:"background_tasks"`

	CursorVersion   text   `json:"cursor_version"`
	ConversationID  text   `json:"conversation_id"`
	WorkspaceRoots  []text `json:"workspace_roots"`
	BackgroundAgent *bool  `json:"is_background_agent"`
	Command         text   `json:"command"`
	FilePath        text   `json:"file_path"`
	Status          text   `json:"status"`
}

// text is a string that stays empty when a host sends another type, so one changed field spoils no other.
type text string

func (t *text) UnmarshalJSON(raw []byte) error {
	if len(raw) == 0 || raw[0] != '"' {
		return nil
	}
	return json.Unmarshal(raw, (*string)(t))
}

func decodePayload(raw []byte) payload {
	var p payload
	_ = json.Unmarshal(raw, &p) // what could be read is used
	return p
}

func (p payload) event(host phases.Host) Event {
	return Event{
		Event: phases.Event{
			Host: host, SessionID: string(p.SessionID), Source: phases.Source(p.Source), Dir: string(p.Dir),
			Model: string(p.Model), Effort: string(p.Effort.Level), PermissionMode: string(p.PermissionMode),
		},
		Name:       string(p.Event),
		Transcript: string(p.Transcript),
		TurnID:     string(cmp.Or(p.TurnID, p.PromptID)),
		AgentID:    string(p.AgentID),
		Prompt:     string(p.Prompt),
		Tool:       Tool{Name: string(p.ToolName), UseID: string(p.ToolUseID), Input: p.ToolInput, Response: p.ToolResponse},
		Detail:     string(cmp.Or(p.NotificationType, p.Error, p.Reason)),
		Background: len(p.BackgroundTasks),
	}
}
