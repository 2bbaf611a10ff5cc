package record

import (
	"cmp"
	"slices"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/session"
)

const (
	// sessionLockWait leaves most of the second that a host gives the end of a session.
	sessionLockWait = 300 * time.Millisecond
	maxFilesEdited  = 1000
)

// Ending is a session that is over.
type Ending struct {
	ID, Host, Branch   string
	Started, Completed time.Time
	// FilesEdited are slash-separated paths in the project.
	FilesEdited []string
	// Abandoned says that its end never came, and Completed is its last sign of life.
	Abandoned bool
}

// AppendSession appends a session to the ledger, without waiting for the disk.
//
// A session that was resumed has a record already. The new one replaces it, and keeps the
// earlier start and files. An abandoned session whose end is on record is left as it is.
func AppendSession(p project.Project, dirs project.Dirs, e Ending) error {
	target := Target(p, SessionsFile)
	unlock, err := target.Lock(p, SessionsFile, sessionLockWait)
	if err != nil {
		return err
	}
	defer unlock()
	records := openSessions(p, dirs, false) // what cannot be read is reported where the ledger is shown
	defer records.Close()
	earlier, known := records.current(e.ID)
	if known && e.Abandoned && !earlier.Ended().Before(e.Started.Truncate(time.Millisecond)) {
		return nil
	}
	if known {
		if !earlier.Started.IsZero() && earlier.Started.Before(e.Started) {
			e.Started = earlier.Started
		}
		e.Branch = cmp.Or(e.Branch, earlier.Branch)
		e.FilesEdited = append(earlier.FilesEdited(), e.FilesEdited...)
	}
	line, err := store.Marshal(e.record())
	if err != nil {
		return err
	}
	log := slices.IndexFunc(records.files, func(file File) bool { return file.Path == target.Path })
	err = records.Append(max(0, log), func() error { return target.Append(line) })
	records.Close()
	openSessions(p, dirs, true).Close() // nobody waits for an end, as they do for the next start
	return err
}

// sessionRecord has the fields that the Node plugin requires, of which we count no waves or agents.
type sessionRecord struct {
	Version      int          `json:"schema_version"`
	ID           string       `json:"session_id"`
	Type         string       `json:"session_type"`
	Status       string       `json:"status"`
	Host         string       `json:"platform,omitempty"`
	Branch       string       `json:"branch,omitempty"`
	Started      string       `json:"started_at"`
	Completed    string       `json:"completed_at"`
	Seconds      int64        `json:"duration_seconds"`
	TotalWaves   int          `json:"total_waves"`
	Waves        []struct{}   `json:"waves"`
	AgentSummary agentSummary `json:"agent_summary"`
	TotalAgents  int          `json:"total_agents"`
	FilesChanged int          `json:"total_files_changed"`
	FilesEdited  []string     `json:"files_edited"`
}

type agentSummary struct {
	Complete int `json:"complete"`
	Partial  int `json:"partial"`
	Failed   int `json:"failed"`
	Spiral   int `json:"spiral"`
}

func (e Ending) record() sessionRecord {
	if e.Completed.Before(e.Started) { // the clock was set back
		e.Completed = e.Started
	}
	r := sessionRecord{
		Version: 2, ID: e.ID, Type: "unknown", Status: "completed", Host: e.Host, Branch: secret.Mask(e.Branch),
		Started: store.FormatTime(e.Started), Completed: store.FormatTime(e.Completed),
		Seconds: int64(e.Completed.Sub(e.Started) / time.Second), Waves: []struct{}{}, FilesEdited: []string{},
	}
	if e.Abandoned {
		r.Status = "abandoned"
	}
	for _, file := range e.FilesEdited {
		if file = secret.Mask(file); len(r.FilesEdited) < maxFilesEdited && !slices.Contains(r.FilesEdited, file) {
			r.FilesEdited = append(r.FilesEdited, file)
		}
	}
	r.FilesChanged = len(r.FilesEdited)
	return r
}

// AppendClosed records a session in the project where it began: as completed if its
// end came, and otherwise as abandoned. One that never started, or
// whose project is gone or keeps no memory, leaves no record.
func AppendClosed(s session.State, getenv func(string) string) error {
	if s.StartedAt.IsZero() || s.Root == "" {
		return nil
	}
	// A host may remove a session's worktree before it sends the end.
	for _, root := range []string{s.Root, s.Main} {
		p, ok := project.Find(root, getenv)
		if !ok || p.Root != root {
			continue
		}
		if !p.Config(s.Host).Persistence {
			return nil
		}
		return AppendSession(p, project.UserDirs(getenv), Ending{
			ID: s.ID, Host: s.Host, Branch: s.Branch, FilesEdited: s.Edited,
			Started: s.StartedAt, Completed: cmp.Or(s.EndedAt, s.SeenAt), Abandoned: s.EndedAt.IsZero(),
		})
	}
	return nil
}
