package ledger

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/store"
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

type sessionLine struct {
	ID          value `json:"session_id"`
	RawID       value `json:"raw_session_id"`
	Platform    value `json:"platform"`
	Branch      value `json:"branch"`
	HeadRef     value `json:"head_ref"`
	Status      value `json:"status"`
	Started     value `json:"started_at"`
	Completed   value `json:"completed_at"`
	Ended       value `json:"ended_at"`
	Edited      value `json:"files_edited"`
	Cleanup     value `json:"memory_cleanup_at"`
	Supersedes  value `json:"supersedes"`
	SyntheticID value `json:"_synthetic_session_id"`
}

func parseSession(line []byte) (Session, error) {
	var raw sessionLine
	if err := decodeLine(line, &raw); err != nil {
		return Session{}, err
	}
	return Session{
		ID: raw.ID.text(), RawID: raw.RawID.text(),
		Host: raw.Platform.text(), Branch: firstText(raw.Branch, raw.HeadRef), Status: raw.Status.text(),
		Started: raw.Started.time(), Completed: firstTime(raw.Completed, raw.Ended),
		edited: raw.Edited, cleanup: raw.Cleanup.time(), supersedes: raw.Supersedes.text(),
		synthetic: string(raw.SyntheticID) == "true",
	}, nil
}

// History is a project's sessions.
type History struct {
	// Sessions has each session once, in the order of the ledgers.
	Sessions []Session
	// Cleanup is when memory was last tidied, or zero.
	Cleanup time.Time
	Damage  Damage
}

// ReadHistory reads the sessions ledgers, and the marker that a sweep leaves.
func ReadHistory(p project.Project) History {
	var h History
	position := map[string]int{}
	h.Damage.scanFiles(Files(p, SessionsFile), func(_ File, line store.Line) error {
		s, err := parseSession(line.Text)
		if err != nil {
			return err
		}
		if i, known := position[s.ID]; known && s.ID != "" {
			h.Sessions[i] = s
		} else {
			position[s.ID], h.Sessions = len(h.Sessions), append(h.Sessions, s)
		}
		return nil
	})
	h.Sessions = withoutSuperseded(withoutSyntheticTwins(h.Sessions))
	for _, s := range h.Sessions {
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
		At value `json:"memory_cleanup_at"`
	}
	err := file.Err
	if err == nil {
		err = file.named(store.ReadJSON(file.Path, store.MaxConfig, &marker))
	}
	if err != nil && !store.Missing(err) {
		h.Damage.Files = append(h.Damage.Files, err)
	}
	h.noteCleanup(marker.At.time())
}

func (h *History) noteCleanup(at time.Time) {
	if at.After(h.Cleanup) {
		h.Cleanup = at
	}
}

// Without leaves out a running session, which has a record already if it was resumed.
func (h History) Without(id string) History {
	running := func(s Session) bool { return id != "" && (s.ID == id || s.RawID == id) }
	if slices.ContainsFunc(h.Sessions, running) {
		h.Sessions = slices.DeleteFunc(slices.Clone(h.Sessions), running)
	}
	return h
}

// Last returns the session that ended last, whether it was closed or abandoned.
func (h History) Last() (last Session, ok bool) {
	for _, s := range h.Sessions {
		if !s.Ended().Before(last.Ended()) {
			last = s
		}
	}
	return last, len(h.Sessions) > 0
}
