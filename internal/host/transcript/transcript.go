// Package transcript is the part of the host contract that reads what a host keeps of its
// sessions. A host turns its own format into entries, and never writes to a transcript.
package transcript

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// Reader is one host's way to its past sessions.
type Reader struct {
	// List returns the transcripts, those of subagents aside where their names tell. It opens none.
	List func(Search) []Source
	// Read gives the entries after a cursor in order, until visit returns false, and returns where
	// it stopped. For a file of JSON lines it is a call of ReadLines.
	Read func(source Source, from Cursor, visit func(Entry) bool) (Cursor, error)
	// Resume is the command that resumes a session, up to the id: "agent --resume ".
	Resume string
	// Named is true if every event names its session's transcript, so that a session without one is not to be recorded.
	Named bool
}

// Search says where to look for transcripts.
type Search struct {
	// Folder is the host's own, and Home the person's.
	Folder, Home string
	Getenv       func(string) string
	// Root is the checkout that the caller is in, or empty.
	Root string
	// Quick lets a host leave out what is old, or was surely not launched in Root.
	Quick bool
}

// Source is one session's transcript.
type Source struct {
	// Path is its file. Where a file holds many sessions, as a database does, Key picks one.
	Path, Key string
	// Size and Modified change when the session does.
	Size     int64
	Modified time.Time
	// Dir is the folder that the session worked in, for a host whose entries do not say.
	Dir string
	// TalkOnly is set by a caller that has no use for calls, which are most of a transcript.
	TalkOnly bool
}

// Cursor is a place in a transcript. The zero value is its start.
type Cursor struct {
	Offset int64
	// Sum, unless it is zero, is a checksum of what comes just before Offset.
	Sum uint64
}

// ErrRewritten means that a cursor no longer fits its transcript, which must be read from the start.
var ErrRewritten = errors.New("the transcript was rewritten")

// Kind is what an entry is.
type Kind uint8

// The kinds.
const (
	// Unknown is a line that the host's reader does not understand. Too many are a finding of the check.
	Unknown Kind = iota
	// Other is understood and of no use, apart from what it tells of the session: a header,
	// bookkeeping, injected context, a hook's output, a summary.
	Other
	// Prompt has in Text what the person typed, and nothing that was added to it.
	Prompt
	// Slash has in Text what the person asked for by a command or a button: "/review the parser".
	Slash
	// Answer has in Text what the model said to the person.
	Answer
	// Call is the model's start of a shell command in Text, or of a change to Files.
	// It counts once a Result with its ID follows.
	Call
	// Result ends the Call with its ID, or has a Text or Files of its own. It may be repeated.
	Result
	// Handoff says that the Call with its ID is still running, and will end under the ID in Text.
	Handoff
)

// Outcome is how a call ended.
type Outcome uint8

// The outcomes.
const (
	// Unfinished is a call that was refused, interrupted or left running.
	Unfinished Outcome = iota
	Succeeded
	Failed
)

// Entry is one thing that a transcript tells. What a line does not say stays empty.
type Entry struct {
	Kind Kind
	At   time.Time
	Text string

	// ID ties a Result to its Call.
	ID string
	// Files, and the folder that a command starts In, are absolute or relative to the session's folder.
	Files   []string
	In      string
	Outcome Outcome
	// Output is what a command printed.
	Output string

	// These tell of the session. About gathers them.
	SessionID, Dir, Branch, Title string
	// Subagent marks the whole transcript as a subagent's, whose prompts no person typed.
	Subagent bool
	// ForkOf names the session whose prompts this one repeats, with new times, before its own.
	ForkOf string
}

// OutcomeOf returns the outcome of a command by its exit status, which is a number or else unknown.
func OutcomeOf(status string) Outcome {
	switch n, err := strconv.Atoi(strings.TrimSpace(status)); {
	case err != nil:
		return Unfinished
	case n == 0:
		return Succeeded
	}
	return Failed
}

// About is what a transcript has told of its session so far.
type About struct {
	SessionID, Branch, Title, ForkOf string
	// Dir is where it was launched.
	Dir      string
	Subagent bool
}

// Take is given every entry in order.
func (a *About) Take(e Entry) {
	keep := func(field *string, told string) {
		if told != "" && told != *field {
			*field = strings.Clone(told) // or it would hold on to its whole line
		}
	}
	if a.Dir == "" {
		keep(&a.Dir, e.Dir)
	}
	if a.ForkOf == "" { // a fork goes on with its parent's header
		keep(&a.SessionID, e.SessionID)
		keep(&a.Branch, e.Branch)
		keep(&a.ForkOf, e.ForkOf)
	}
	keep(&a.Title, e.Title)
	a.Subagent = a.Subagent || e.Subagent
}
