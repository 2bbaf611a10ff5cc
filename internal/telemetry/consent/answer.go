package consent

import (
	"errors"
	"os"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/session"
	"github.com/sessionorchestrator/session-orchestrator/telemetry"
)

// RecordsFolder holds all that a refusal deletes, apart from the id.
func RecordsFolder(dirs project.Dirs) string { return project.Under(dirs.State, "telemetry") }

// Store saves an answer that a person gave, or for "" forgets it and the asking. All but a
// yes delete the id and the records. A corrupt file is replaced, and backup is its copy.
func Store(env *project.Env, answer telemetry.Answer) (backup string, err error) {
	if answer != telemetry.Granted {
		defer unmarkSessions(env.Dirs) // after the unlock: a session's end takes the two locks in the other order
	}
	path := project.Under(env.Dirs.Config, fileName)
	unlock, err := lock(path)
	if err != nil {
		return "", err
	}
	defer unlock()
	file, unreadable := Read(env.Dirs)
	if unreadable != nil && file.Path == path {
		backup, err = store.Backup(path, env.Now)
	}
	if err == nil {
		file.Path = path
		file.decide(answer, env.Now)
		err = file.Save()
	}
	if answer == telemetry.Granted {
		return backup, err
	}
	return backup, errors.Join(err, os.RemoveAll(RecordsFolder(env.Dirs)), withdraw(olderPath(env.Dirs), answer, env.Now))
}

// unmarkSessions stops the open sessions from noting their skills, and from getting a record.
func unmarkSessions(dirs project.Dirs) {
	sessions := session.In(dirs)
	for _, open := range sessions.List() {
		if open.Consent != "" {
			// Should this fail, the session's end still finds that the answer has changed.
			_ = sessions.Update(open.ID, func(state *session.State) { state.Consent, state.Skills = "", nil })
		}
	}
}

func (f *File) decide(answer telemetry.Answer, now time.Time) {
	switch answer {
	case "":
		f.set(keyDecidedAt, "")
		for _, key := range []string{keyAttempts, keyAskedAt, keyAskedIn, keyShownAt} {
			f.fields.Delete(f.spelling(key))
		}
	case f.Answer(): // saying it again starts no new term
	default:
		f.set(keyDecidedAt, store.FormatTime(now))
	}
	f.set(keyAnswer, string(answer))
	if answer != telemetry.Granted {
		f.set(keyID, "")
		f.set(keyIDMadeAt, "")
	}
}

// withdraw takes the yes and the id out of the older file too, which still
// counts for the Node plugin and for a shell without the variable that moved ours.
func withdraw(path string, answer telemetry.Answer, now time.Time) error {
	stale := func() (File, bool) {
		file, err := readFile(path)
		return file, err == nil && (file.Answer() == telemetry.Granted || file.text(keyID) != "")
	}
	if _, ok := stale(); !ok {
		return nil
	}
	unlock, err := lock(path)
	if err != nil {
		return err
	}
	defer unlock()
	file, ok := stale()
	if !ok {
		return nil
	}
	if file.Answer() == telemetry.Denied {
		answer = telemetry.Denied
	}
	file.decide(answer, now)
	return file.Save()
}
