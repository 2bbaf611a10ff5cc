package host

import (
	"cmp"
	"strconv"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/phases"
)

// adapter is all that sets one host apart.
type adapter struct {
	// events gives the kind of each event that we use, and start names the first of them.
	events map[string]Kind
	start  string
	// inspect adds what only this host tells, or tells in its own way.
	inspect func(event *Event, payload store.Value, getenv func(string) string)
	// encode returns the keys to print for a reply. Empty ones are left out.
	encode func(Event, Reply) store.Fields
}

func adapterFor(name phases.Host) (adapter, bool) {
	switch name {
	case phases.Claude:
		return claude(), true
	case phases.Codex:
		return codex(), true
	case phases.Gemini:
		return gemini(), true
	case phases.Cursor:
		return cursor(), true
	}
	return adapter{}, false
}

// Known reports whether there is an adapter for a host.
func Known(name string) bool {
	_, ok := adapterFor(phases.Host(name))
	return ok
}

// Parse reads the payload that was given to a known host's hook. One that names
// no event, or is no JSON object at all, counts as a start in the folder dir.
func Parse(name string, raw []byte, dir string, getenv func(string) string) Event {
	payload, _ := store.ParseValue(raw)
	event := readEvent(phases.Host(name), payload)
	from, _ := adapterFor(event.Host)
	event.Name = cmp.Or(event.Name, from.start)
	event.Kind = from.events[event.Name]
	from.inspect(&event, payload, getenv)
	event.Dir = cmp.Or(event.Dir, dir)
	return event
}

// HostPID returns the process that sent the event, or 0. It may have to look that up.
func (e Event) HostPID() int {
	if e.PID != 0 {
		return e.PID
	}
	return process.Caller()
}

// Encode returns what to print for a reply to event: one line of JSON, or nothing.
func Encode(event Event, reply Reply) string {
	to, _ := adapterFor(event.Host)
	if output := to.encode(event, reply).Encode(); output != "{}" {
		return string(output) + "\n"
	}
	return ""
}

func number(text string) int {
	n, _ := strconv.Atoi(text) // anything else is as good as unset
	return n
}

// TakesContext reports whether a reply's Context to this event reaches the model.
func (e Event) TakesContext() bool {
	switch e.Kind {
	case Start:
		return true
	case Prompt, AfterTool:
		return e.Host != phases.Cursor
	case BeforeTool:
		return e.Host == phases.Claude || e.Host == phases.Codex
	default:
		return false
	}
}
