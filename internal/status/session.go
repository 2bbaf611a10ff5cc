package status

import (
	"cmp"
	"path/filepath"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

// EndEvent is the event of a session that has ended, whatever its host calls that.
const EndEvent = "SessionEnd"

// Session is one record of the file.
type Session struct {
	Agent string
	ID    string

	// Asker is the subagent that waits for the approval, if it is not the session itself.
	Asker string
	Event string
	// HostFile is where the host keeps its own view, and HostMark its mark at the last event.
	HostFile string
	HostMark string
	Message  string
	// PID, PIDSpace and PIDStart name the host's process.
	PID      Integer
	PIDSpace string
	PIDStart Integer
	// PreviousTurn is the turn that the last prompt put an end to.
	PreviousTurn string
	// Project is the checkout's root, or outside a project the working folder.
	Project string
	// Since is when State began.
	Since Seconds
	State State
	// TranscriptMark is the transcript's length at the last event: only later rows are news.
	Transcript     string
	TranscriptMark Integer
	Turn           string
	TurnOver       bool
	UpdatedAt      Seconds
}

func (s *Session) fields() store.Fields {
	return store.Fields{
		"asker": &s.Asker, "event": &s.Event, "host_file": &s.HostFile, "host_mark": &s.HostMark, "message": &s.Message,
		"pid": &s.PID, "pid_space": &s.PIDSpace, "pid_start": &s.PIDStart, "previous_turn": &s.PreviousTurn,
		"project": &s.Project, "since": &s.Since, "state": (*string)(&s.State), "transcript": &s.Transcript,
		"transcript_mark": &s.TranscriptMark, "turn_id": &s.Turn, "turn_over": &s.TurnOver, "updated_at": &s.UpdatedAt,
	}
}

// Process returns the host's process, or the zero ID when none is known.
func (s Session) Process() process.ID {
	return process.ID{PID: int(s.PID), Start: uint64(s.PIDStart), Space: s.PIDSpace}
}

func (s *Session) setProcess(id process.ID) {
	s.PID, s.PIDStart, s.PIDSpace = Integer(id.PID), Integer(id.Start), id.Space
}

// ended is true of the record that an end leaves, so that an event which comes late cannot revive the session.
func (s Session) ended() bool { return s.State == Idle && s.Event == EndEvent }

// Live is false for what a failed `status exec` or an update by hand leaves behind.
func (s Session) Live() bool { return s.PID != 0 || s.InTurn() }

// InTurn reports whether the session is working or waits for an approval.
func (s Session) InTurn() bool { return s.State.InTurn() }

// Age returns how long the session has been in its state.
func (s Session) Age(now time.Time) time.Duration {
	return max(0, now.Sub(cmp.Or(s.Since, s.UpdatedAt).time()))
}

// ProjectName returns the last part of the project's path, fit to be shown.
func (s Session) ProjectName() string {
	if s.Project == "" {
		return ""
	}
	return term.Cut(term.Scrub(filepath.Base(s.Project)), 40)
}

// Detail returns the message, fit to be shown, unless it only repeats the event's name.
func (s Session) Detail() string {
	if s.Message == s.Event {
		return ""
	}
	return term.Scrub(s.Message)
}

func (s *Session) enter(state State, at Seconds) {
	if s.State != state {
		s.State, s.Since = state, at
	}
	if state != Approval {
		s.Asker = ""
	}
}

// report takes in an event. What the host's own files said before it is no longer evidence.
func (s *Session) report(state State, event, message string, at Seconds) {
	s.enter(state, at)
	s.Event, s.Message, s.UpdatedAt = event, message, at
	s.markEvidence()
}

// overtaken reports whether an event that was seen at a time lost its race with a later one.
// A longer gap than any hook lives means that the clock was set back.
func (s Session) overtaken(at Seconds) bool {
	const longestHook = 10
	return at < s.UpdatedAt && s.UpdatedAt-at < longestHook
}

// byUrgency puts the highest state first, then the newest, then the greatest id.
func byUrgency(a, b Session) int {
	return cmp.Or(
		cmp.Compare(priority(b.State), priority(a.State)),
		cmp.Compare(b.UpdatedAt, a.UpdatedAt),
		cmp.Compare(b.ID, a.ID),
		cmp.Compare(a.Agent, b.Agent),
	)
}
