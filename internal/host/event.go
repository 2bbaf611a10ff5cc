// Package host speaks each coding agent's hook protocol: a payload becomes
// an Event, and a Reply becomes the one JSON object that the host accepts.
package host

import (
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/phases"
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
)

// Event is one hook call. Attended and Version are known at a start only.
type Event struct {
	phases.Event
	Kind Kind
	// Name is the host's own for the event.
	Name       string
	Transcript string
	TurnID     string
	// AgentID is set for an event of a subagent.
	AgentID string

	Prompt string
	Tool   Tool
	// Detail is a notification's type, a failure's cause or an end's reason.
	Detail string
	// Background counts the tasks that go on after a stop.
	Background int
}

// Tool is the tool call that an event is about.
type Tool struct {
	Name            string
	Input, Response store.Value
}

// Reply is what a hook has to say. A host gets the parts that it takes for the event.
type Reply struct {
	// Message is for the person, and Context for the model.
	Message, Context string
	// Refusal stops a prompt or a tool call, and says why.
	Refusal string
}
