// Package consent keeps a machine's answer in telemetry.json, and sees to it that the question is put once.
//
// One lock guards that file and the records, so a refusal cannot cross with a record or a flush.
package consent

import (
	"errors"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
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
	// Meddling is looked for only where there would be a yes.
	Meddling Meddling
}

// Check takes no lock and creates nothing.
func Check(env *project.Env) *Standing {
	file, err := Read(env.Dirs)
	in := telemetry.Inputs{
		Getenv: env.Getenv, Fleet: env.Owner().Fleet, Stored: file.Answer(), Unreadable: err,
		ProjectOff: TurnedOff(env.Config()), Interactive: true,
	}
	standing := &Standing{File: file, Unreadable: err, Decision: telemetry.Decide(in)}
	if standing.Send {
		standing.Meddling = MeddlingIn(env)
		standing.Decision = standing.Meddling.decide(in)
	}
	return standing
}

// Covers reports whether what was noted in a term may be sent under the consent that holds now.
// A stored yes covers its own term alone. Fleet mode and SO_TELEMETRY=1 do not depend on the answer.
func (s *Standing) Covers(term string) bool {
	return s.State != telemetry.EnabledByConsent || term == s.Term()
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
