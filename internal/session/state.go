// Package session keeps what we know of each open session between one hook call and the next.
// It lives in the user's state folder, a file per session, and holds no prompt text.
package session

import (
	"cmp"
	"slices"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

const (
	// duplicateWindow is how soon the same start must repeat to be a double fire.
	duplicateWindow = 10 * time.Second
	// silenceLimit ends a session whose process says nothing about it.
	silenceLimit = 24 * time.Hour
	maxEdited    = 500
	maxSeen      = 2000
)

// State is one open session. A new field also needs a line in format.go.
type State struct {
	ID   string
	Host string
	// Dir is the folder in which the session began.
	Dir string
	// Root, Main and Branch are the project's, and empty outside one.
	Root   string
	Main   string
	Branch string

	// StartedAt is zero when we never saw the session start.
	StartedAt time.Time
	// SeenAt is the last event's time, to the minute.
	SeenAt time.Time
	// EndedAt is set on a session whose end came, but could not be recorded then.
	EndedAt time.Time
	// Resumed is true when the session began before this state did, and so may have been recorded.
	Resumed bool
	// Cleared is true when the session took the place of one that the person cleared.
	Cleared bool
	// Attended is true once a start has shown that a person is there.
	Attended bool
	// LastStart is set while a start is the session's latest event.
	LastStart Start

	Process process.ID
	// OwnProcess is true when the process is known to end with the session.
	OwnProcess bool

	// Model and PermissionMode are what the host last reported.
	Model          string
	PermissionMode string

	// Edited lists files as slash-separated paths under Root.
	Edited []string
	// Seen holds a key for each thing that is in the model's context already.
	Seen []string
	// Failures are the commands that failed for a set-up reason and wait for their fix, masked.
	Failures store.Value

	// HeldMessage and HeldContext wait for an event at which the host takes them.
	HeldMessage, HeldContext string
	// Resting is true between turns, in a host that may quit without an end.
	Resting bool

	// Phases, LearningsShown and LearningsStale describe the first start.
	Phases         Outcomes
	LearningsShown int
	LearningsStale int
	// Consent names the telemetry consent under which the session began, and is empty without one.
	Consent string
	// Rerouted is true if at a start the project's variables had a say in where records go.
	Rerouted bool
	// Skills are those of our own that were used.
	Skills []string
}

// Start is one start event.
type Start struct {
	Source string
	At     time.Time
}

// Outcome is how one phase ended.
type Outcome struct {
	Name   string
	Status string
}

// Repeats reports whether start is a double fire of the session's latest event.
func (s *State) Repeats(start Start) bool {
	return !s.LastStart.At.IsZero() && s.LastStart.Source == start.Source &&
		start.At.Sub(s.LastStart.At).Abs() < duplicateWindow
}

// Touch notes a sign of life, coarsely enough that most events need no write.
func (s *State) Touch(now time.Time) {
	if now.Sub(s.SeenAt) >= time.Minute {
		s.SeenAt = now
	}
}

// Abandoned reports whether the session is over although no end has closed it.
func (s *State) Abandoned(now time.Time) bool { return s.over(now) || s.Process.Gone() }

// over is the part of Abandoned that needs no look at the process.
func (s *State) over(now time.Time) bool {
	return !s.EndedAt.IsZero() || !s.OwnProcess && now.Sub(s.SeenAt) > silenceLimit
}

// Edit notes a file that the agent changed.
func (s *State) Edit(path string) {
	if len(s.Edited) < maxEdited && !slices.Contains(s.Edited, path) {
		s.Edited = append(s.Edited, path)
	}
}

// See notes that the model gets the thing that key names, and reports whether that is news.
func (s *State) See(key string) bool {
	if slices.Contains(s.Seen, key) {
		return false
	}
	s.Seen = append(s.Seen[max(0, len(s.Seen)+1-maxSeen):], key)
	return true
}

// Report notes the model and the permission mode. An event that lacks one leaves it as it was.
func (s *State) Report(model, permissionMode string) {
	s.Model, s.PermissionMode = cmp.Or(model, s.Model), cmp.Or(permissionMode, s.PermissionMode)
}
