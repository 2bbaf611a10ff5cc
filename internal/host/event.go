package host

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Kind is what happened, whatever a host calls it. It is empty for an event that we have no use for.
type Kind string

// The kinds.
const (
	Start        Kind = "start"
	End          Kind = "end"
	Prompt       Kind = "prompt"
	BeforeTool   Kind = "before-tool"
	AfterTool    Kind = "after-tool"
	ToolFailed   Kind = "tool-failed"
	Permission   Kind = "permission"
	Notification Kind = "notification"
	Stop         Kind = "stop"
	StopFailed   Kind = "stop-failed"
	Interrupt    Kind = "interrupt"
	// Answered ends a wait for the person that no tool's end does.
	Answered      Kind = "answered"
	SubagentStart Kind = "subagent-start"
)

// On is one of a host's events, by the host's name for it.
type On struct {
	Name string
	Kind Kind
	// Brief is true if its hooks may take three seconds at most.
	Brief bool
}

// Source says why a session starts. Hosts may add others, which count as Startup.
type Source string

// The sources.
const (
	Startup Source = "startup"
	Resume  Source = "resume"
	Clear   Source = "clear"
	Compact Source = "compact"
)

// Event is one hook call. Attended and Version are known at a start only.
type Event struct {
	Host *Host
	Kind Kind
	// Name is the host's own for the event.
	Name                          string
	SessionID, Transcript, TurnID string
	// AgentID is set for an event of a subagent.
	AgentID string
	Source  Source
	// Dir is the folder that the session works in.
	Dir string
	// Roots are the other folders of a workspace that has several.
	Roots []string
	// Attended is true only when it is certain that a person is there.
	Attended bool
	// Scripted is true only when it is certain that none is.
	Scripted bool
	// PID is the host's process, if the host names it.
	PID                                    int
	Version, Model, Effort, PermissionMode string

	// Unrecorded is true if the host says that it keeps no transcript of the session.
	Unrecorded bool
	// Awaited is where a transcript that is not there yet should appear. It may never do so.
	Awaited string

	// Prompt is also set at a start that a prompt brought about. Answer is the model's last message, at a stop.
	Prompt, Answer string
	Tool           Tool
	// Detail is a notification's type, a failure's cause or an end's reason.
	Detail string
	// Approved is true for a call of one of our own tools, in a host where only a hook can approve it.
	Approved bool
	// Deleted is true at an end that takes the session's transcript with it.
	Deleted bool
	// Deaf is true if this event takes no context, unlike others of its kind.
	Deaf bool
	// Background counts the tasks that go on after a stop.
	Background int
}

// Parse reads the payload of a hook call. One that names no event counts as a start in the folder dir.
func (h *Host) Parse(payload store.Value, dir string, getenv func(string) string) Event {
	e := readCommon(payload)
	e.Host, e.Name = h, cmp.Or(e.Name, h.Events[0].Name)
	e.Kind = h.KindOf(e.Name)
	e.Unrecorded = e.Transcript == "" && (h.Transcripts != nil && h.Transcripts.Named || payload.Get("transcript_path") == "null")
	if h.Life.PID != "" {
		e.PID, _ = strconv.Atoi(getenv(h.Life.PID)) // anything else is as good as unset
	}
	if h.Inspect != nil {
		h.Inspect(&e, payload, getenv)
	}
	e.Dir, e.Tool.Use = cmp.Or(project.Native(e.Dir), dir), h.UseOf(e.Tool.Name)
	e.Tool.pathKey = h.Tools.PathKey
	return e
}

// KindOf returns the kind of the host's event of that name.
func (h *Host) KindOf(name string) Kind {
	for _, on := range h.Events {
		if on.Name == name {
			return on.Kind
		}
	}
	return ""
}

// readCommon reads the keys that the hosts have in common.
func readCommon(payload store.Value) (e Event) {
	var (
		promptID, notification, failure, reason string
		background                              store.Value
	)
	_ = store.Fields{
		"hook_event_name": &e.Name, "session_id": &e.SessionID, "transcript_path": &e.Transcript, "cwd": &e.Dir,
		"source": (*string)(&e.Source), "model": &e.Model, "permission_mode": &e.PermissionMode, "effort": store.Fields{"level": &e.Effort},
		"turn_id": &e.TurnID, "prompt_id": &promptID, "agent_id": &e.AgentID, "prompt": &e.Prompt,
		"tool_name": &e.Tool.Name, "tool_input": &e.Tool.Input, "tool_response": &e.Tool.Response,
		"notification_type": &notification, "error": &failure, "reason": &reason,
		"background_tasks": &background, "last_assistant_message": &e.Answer,
	}.Decode(payload) // a key whose type a host has changed stays empty
	e.TurnID, e.Detail = cmp.Or(e.TurnID, promptID), cmp.Or(notification, failure, reason)
	for task := range background.Items() {
		if task.IsObject() {
			e.Background++
		}
	}
	return e
}

// Typed returns what the person, or a subagent's parent, wrote of the prompt. A host's own notice has nothing of theirs.
func (e Event) Typed() string {
	if strings.HasPrefix(strings.TrimSpace(e.Prompt), "<task-notification") {
		return "" // its advice goes on after the closing tag
	}
	return transcript.Typed(e.Prompt)
}

// Waits reports whether the agent now waits for the person: for an approval, or for the answer to a question.
func (e Event) Waits() bool {
	switch e.Kind {
	case BeforeTool:
		return slices.Contains(e.Host.Tools.Asks, e.Tool.Name)
	case Notification:
		return slices.Contains([]string{"permission_prompt", "ToolPermission", "elicitation_dialog", "elicitation_url_dialog"}, e.Detail)
	default:
		return e.Kind == Permission
	}
}

// HostPID returns the process that sent the event, or 0. It may have to look that up.
func (e Event) HostPID() int {
	if e.PID != 0 {
		return e.PID
	}
	return process.Caller()
}

// TakesContext reports whether a reply's Context to this event reaches the model.
func (e Event) TakesContext() bool { return !e.Deaf && slices.Contains(e.Host.Hears, e.Kind) }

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
