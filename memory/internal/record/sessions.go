package record

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Session is one line of the sessions ledger. Its text is as the file has it.
type Session struct {
	// ID is "session_id", and RawID the host's own where a label took its place.
	ID, RawID string
	// Host is "platform". Status is empty, "completed", "abandoned" or "unresolved".
	Host, Branch, Status string
	Started, Completed   time.Time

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

// History is a project's sessions.
type History struct {
	// sessions has each session once, in the order of the ledgers.
	sessions []Session
	// Cleanup is when memory was last tidied, or zero.
	Cleanup time.Time
	Damage  Damage
	files   []File
}

// ReadHistory reads the sessions ledgers, and the marker that a sweep leaves.
func ReadHistory(p project.Project) History {
	h := History{files: Files(p, SessionsFile)}
	position := map[string]int{}
	h.Damage.scanFiles(h.files, func(_ File, line store.Line) error {
		s, err := parseSession(line.Text)
		if err != nil {
			return err
		}
		if i, known := position[s.ID]; known && s.ID != "" {
			h.sessions[i] = s
		} else {
			position[s.ID], h.sessions = len(h.sessions), append(h.sessions, s)
		}
		return nil
	})
	h.sessions = withoutSuperseded(withoutSyntheticTwins(h.sessions))
	for _, s := range h.sessions {
		if !s.Abandoned() {
			h.noteCleanup(s.cleanup)
		}
	}
	for _, file := range Files(p, CleanupFile) {
		h.readMarker(file)
	}
	return h
}

func (h *History) readMarker(file File) {
	var marker struct {
		At json.RawMessage `json:"memory_cleanup_at"`
	}
	err := file.Err
	if err == nil {
		err = file.named(store.ReadJSON(file.Path, store.MaxConfig, &marker))
	}
	if err != nil && !store.Missing(err) {
		h.Damage.Files = append(h.Damage.Files, err)
	}
	h.noteCleanup(value(marker.At).time())
}

func (h *History) noteCleanup(at time.Time) {
	if at.After(h.Cleanup) {
		h.Cleanup = at
	}
}

// Without leaves out a running session, which has a record already if it was resumed.
func (h History) Without(id string) History {
	running := func(s Session) bool { return id != "" && (s.ID == id || s.RawID == id) }
	if slices.ContainsFunc(h.sessions, running) {
		h.sessions = slices.DeleteFunc(slices.Clone(h.sessions), running)
	}
	return h
}

// Last returns the session that ended last, whether it was closed or abandoned.
func (h History) Last() (last Session, ok bool) {
	for _, s := range h.sessions {
		if !s.Ended().Before(last.Ended()) {
			last = s
		}
	}
	return last, len(h.sessions) > 0
}

// Secrets reads the ledgers again, for the first line of each that holds what looks like a secret.
func (h History) Secrets() (found []*store.FileError) {
	for _, file := range h.files {
		if content, _, err := file.Open(); err == nil { // or Damage tells of it
			if at := FirstSecret(file.Name, content); at != nil {
				found = append(found, at)
			}
			content.Close()
		}
	}
	return found
}

// Count is how many sessions there were.
func (h History) Count() int { return len(h.sessions) }

// Abandoned counts the sessions that were never closed.
func (h History) Abandoned() (count int) {
	for _, s := range h.sessions {
		if s.Abandoned() {
			count++
		}
	}
	return count
}
