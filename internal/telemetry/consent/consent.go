// Package consent keeps a machine's answer in telemetry.json, and sees to it that the question is put once.
//
// One lock guards that file and the records, so a refusal cannot cross with a record or a flush.
package consent

import (
	"errors"
	"os"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/store"
	"github.com/sessionorchestrator/session-orchestrator/telemetry"
)

// lockWait is generous: nobody holds the lock while waiting for a person or the network.
const lockWait = 5 * time.Second

// Standing is how consent stands here and now. Its Prompt says whether a person, if there, may be asked.
type Standing struct {
	telemetry.Decision
	File
	// Unreadable is why the file could not be read.
	Unreadable error
}

// Check takes no lock and creates nothing.
func Check(env *project.Env) *Standing {
	file, err := Read(env.Dirs)
	return &Standing{File: file, Unreadable: err, Decision: telemetry.Decide(telemetry.Inputs{
		Getenv: env.Getenv, Fleet: env.Owner().Fleet, Stored: file.Answer(), Unreadable: err,
		ProjectOff: TurnedOff(env.Config()), Interactive: true,
	})}
}

// TurnedOff reports whether a project wants neither the question nor a record.
func TurnedOff(config project.Config) bool { return !config.Persistence || !config.Telemetry }

// Locked calls change under the lock, and saves what it did to the file. An unreadable file is an error.
func Locked(env *project.Env, change func(*Standing) error) error {
	unlock, err := lock(project.Under(env.Dirs.Config, fileName))
	if err != nil {
		return err
	}
	defer unlock()
	standing := Check(env)
	if standing.Path == olderPath(env.Dirs) {
		// It is changed where it is: a copy would hide a later refusal given to the Node plugin.
		unlockOlder, err := lock(standing.Path)
		if err != nil {
			return err
		}
		defer unlockOlder()
		standing = Check(env)
	}
	if standing.Unreadable != nil {
		return standing.Unreadable
	}
	return errors.Join(change(standing), standing.Save())
}

func lock(path string) (unlock func(), err error) {
	if path == "" {
		return nil, errNoHome
	}
	return store.Lock(path+".lock", store.Private, lockWait)
}

// RecordsFolder holds all that a refusal deletes, apart from the id.
func RecordsFolder(dirs project.Dirs) string { return project.Under(dirs.State, "telemetry") }

// Store saves an answer that a person gave, or for "" forgets it and the asking. All but a
// yes delete the id and the records. A corrupt file is replaced, and backup is its copy.
func Store(env *project.Env, answer telemetry.Answer) (backup string, err error) {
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
