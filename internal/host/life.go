package host

import (
	"cmp"
	"iter"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// Life is how a host's sessions come and go, and what its files say of them where no hook does.
type Life struct {
	// PID is the variable that names its process to a hook.
	PID string
	// Single is true if a process runs one session at a time, and ends with the last.
	Single bool
	// LateEnd is true if the end of a session that /clear left is reported only at quit.
	LateEnd bool
	// StopsOnFailure is true if its hook calls every end of a turn a stop, so that only Evidence tells of a failure.
	StopsOnFailure bool
	// LateStart is true if a start comes with the first prompt, in either order.
	LateStart bool
	// QuitsSilently is true if a headless run reports no end.
	QuitsSilently bool
	// KeepsContext is true if a resumed session still has what our hooks gave its model.
	KeepsContext bool
	// Slot is true if the status file has an entry for it even with no session, as that file's readers expect.
	Slot bool
	// File is where the process keeps its own view of its session, below the host's folder, with %d for the pid.
	File string
	// Evidence returns the state that the trail shows, or "".
	Evidence func(Trail) State
}

// State is what a session is doing.
type State string

// The states.
const (
	Idle     State = "idle"
	Working  State = "working"
	Approval State = "approval"
	Failed   State = "error"
)

// InTurn reports whether the agent is in the middle of a turn.
func (s State) InTurn() bool { return s == Working || s == Approval }

// Trail is what a host has written since a session's last event. Its files may change shape: what cannot be read is no evidence.
type Trail struct {
	// State is what that event left.
	State                   State
	SessionID, PreviousTurn string
	// File is Life.File, if that has changed.
	File store.Value
	// Rows are the transcript's new ones, the newest first. They are read only when asked for.
	Rows iter.Seq[store.Value]
	// Rewound reports whether the transcript was written to, and yet is no longer than it was.
	Rewound func() bool
}

// LastText reads a message's content, which is a string or a list of blocks.
func LastText(content store.Value) (text string) {
	for block := range content.Items() {
		text = cmp.Or(block.Text(), block.Get("text").Text())
	}
	return text
}
