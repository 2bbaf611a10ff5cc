package record

import (
	"cmp"
	"strings"
	"time"
)

// Session is one line of the sessions ledger. Its text is as the file has it.
type Session struct {
	// ID is "session_id", and RawID the host's own where a label took its place.
	ID, RawID string
	// Host is "platform". Status is empty, "completed", "abandoned" or "unresolved".
	Host, Branch, Status string
	Started, Completed   time.Time

	place      Place
	edited     value
	cleanup    time.Time
	supersedes string
	synthetic  bool
}

// Abandoned reports whether the session was never closed.
func (s Session) Abandoned() bool { return strings.EqualFold(s.Status, "abandoned") }

// FilesEdited returns "files_edited".
func (s Session) FilesEdited() []string { return s.edited.texts() }

// Ended is when the session was last known to run.
func (s Session) Ended() time.Time { return cmp.Or(s.Completed, s.Started) }

// bare keeps what tells sessions apart, and lets go of the line that the strings are part of.
func (s Session) bare() Session {
	s.ID, s.RawID, s.Status, s.supersedes = strings.Clone(s.ID), strings.Clone(s.RawID), strings.Clone(s.Status), strings.Clone(s.supersedes)
	s.Host, s.Branch, s.edited = "", "", ""
	return s
}

func parseSession(line []byte) (Session, error) {
	var s Session
	object, err := objectOn(line)
	for key, field := range object.members() {
		s.set(key, field)
	}
	return s, err
}

// set lets an older name for a field fill it only where the usual one does not.
func (s *Session) set(key string, field value) {
	switch key {
	case "session_id":
		s.ID = field.text()
	case "raw_session_id":
		s.RawID = field.text()
	case "platform":
		s.Host = field.text()
	case "branch":
		s.Branch = cmp.Or(field.text(), s.Branch)
	case "head_ref":
		s.Branch = cmp.Or(s.Branch, field.text())
	case "status":
		s.Status = field.text()
	case "started_at":
		s.Started = field.time()
	case "completed_at":
		s.Completed = cmp.Or(field.time(), s.Completed)
	case "ended_at":
		s.Completed = cmp.Or(s.Completed, field.time())
	case "files_edited":
		s.edited = field
	case "memory_cleanup_at":
		s.cleanup = field.time()
	case "supersedes":
		s.supersedes = field.text()
	case "_synthetic_session_id":
		s.synthetic = field == "true"
	}
}
