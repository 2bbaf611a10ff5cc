package record

import (
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// History sums up a project's sessions.
type History struct {
	// Cleanup is when memory was last tidied, or zero.
	Cleanup time.Time
	Damage  Damage

	count, abandoned int
	last             *Session
	files            []File
}

// ReadHistory reads the sessions ledgers, and the marker that a sweep leaves.
// It leaves out a running session, which has a record already if it was resumed.
func ReadHistory(p project.Project, dirs project.Dirs, now time.Time, running string) History {
	records := openSessions(p, dirs, false)
	defer records.Close()
	h := History{Damage: records.unopened, files: records.files}
	for _, part := range records.parts {
		h.count, h.abandoned = h.count+part.count, h.abandoned+part.abandoned
		h.noteCleanup(timeAt(part.cleanup))
		TakeDamage(&h.Damage, &part.damage)
	}
	isRunning := func(s Session) bool { return running != "" && (s.ID == running || s.RawID == running) }
	for _, s := range records.labelled(running) {
		if isRunning(s.Session) && records.counts(s) {
			h.count, h.abandoned = h.count-1, h.abandoned-ifTrue(s.Abandoned())
		}
	}
	h.last = records.last(now, isRunning)
	for _, file := range Files(p, CleanupFile) {
		h.readMarker(file)
	}
	return h
}

func (h *History) readMarker(file File) {
	marker, err := store.Value(""), file.Err
	if err == nil {
		marker, err = store.ReadValue(file.Path, store.MaxConfig)
	}
	if err != nil && !store.Missing(err) {
		h.Damage.Files = append(h.Damage.Files, file.named(err))
	}
	for key, field := range value(marker).members() {
		if key == "memory_cleanup_at" {
			h.noteCleanup(field.time())
		}
	}
}

func (h *History) noteCleanup(at time.Time) {
	if at.After(h.Cleanup) {
		h.Cleanup = at
	}
}

// Count is how many sessions there were.
func (h History) Count() int { return h.count }

// Abandoned counts the sessions that were never closed.
func (h History) Abandoned() int { return h.abandoned }

// Last returns the session that ended last, whether it was closed or abandoned.
func (h History) Last() (last Session, ok bool) {
	if h.last == nil {
		return Session{}, false
	}
	return *h.last, true
}

// Secrets reads the ledgers again, for the first line of each that holds what looks like a secret.
func (h History) Secrets() (found []*store.FileError) {
	for _, file := range h.files {
		if content, _, err := file.Open(); err == nil { // or Damage tells of it
			if at := firstSecret(file.Name, content); at != nil {
				found = append(found, at)
			}
			content.Close()
		}
	}
	return found
}
