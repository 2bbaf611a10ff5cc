package wrapper

import (
	"bytes"
	"cmp"
	"strconv"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/status"
)

// mirror turns the stream of events into updates of one session.
type mirror struct {
	report  func(status.Update)
	session string
	run     status.Run
	line    []byte
	last    status.Update
}

// read takes any part of the stream. A line over the limit is a tool's output, and is passed over.
func (m *mirror) read(chunk []byte) {
	for part := range bytes.Lines(chunk) {
		if len(m.line) <= store.MaxLine {
			m.line = append(m.line, part...)
		}
		if bytes.HasSuffix(part, []byte("\n")) {
			m.endLine()
		}
	}
}

func (m *mirror) endLine() {
	event, _ := store.ParseValue(m.line)
	m.line = m.line[:0]
	switch kind := event.Get("type").Text(); kind {
	case "thread.started":
		thread := event.Get("thread_id").Text()
		if id := status.SessionID(agent, thread); thread != "" && id != m.session {
			m.run.Formerly, m.session = m.session, id
		}
		m.set(status.Working, kind)
	case "turn.started":
		m.set(status.Working, kind)
	case "turn.completed":
		m.set(status.Idle, kind)
	case "turn.failed", "error":
		m.set(status.Error, cmp.Or(event.Get("message").Text(), event.Get("error").Get("message").Text(), kind))
	case "item.started", "item.updated", "item.completed":
		// A tool call that failed is work like any other, and an item of type error can be a mere warning.
		if item := event.Get("item").Get("type").Text(); item != "" && item != "error" {
			m.set(status.Working, item)
		}
	}
}

func (m *mirror) finish(exitStatus int) {
	m.endLine()
	m.run.Process = process.ID{}
	outcome := m.update(status.Idle, "completed")
	outcome.Event = status.EndEvent
	if exitStatus != 0 {
		outcome = m.update(status.Error, "exit "+strconv.Itoa(exitStatus))
	}
	m.report(outcome)
}

func (m *mirror) set(state status.State, message string) {
	if update := m.update(state, message); update != m.last {
		m.last = update
		m.report(update)
	}
}

func (m *mirror) update(state status.State, message string) status.Update {
	return status.Update{Agent: agent, Session: m.session, State: state, Message: message, Run: &m.run}
}
