package header

import (
	"cmp"
	"slices"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

const (
	// maxLaunches is far more windows than anyone has open on one project.
	maxLaunches = 16
	lockWait    = 500 * time.Millisecond
)

// A Launch is the reading that a host's window opened with. /clear gives the
// window's session a new id, so a launch is found again by the host's process.
type Launch struct {
	Host string `json:"host"`
	PID  int    `json:"pid"`
	// Session is the window's latest.
	Session string `json:"session"`
	// Ended is true from that session's end to the start of the next.
	Ended bool  `json:"ended,omitempty"`
	Facts Facts `json:"facts"`
}

// Report notes the model that the host last reported, if it did report one.
func (l *Launch) Report(model string) {
	if model != "" {
		l.Facts.Model = running(model, l.Host)
	}
}

// Model returns the model that the host last reported, or "".
func (l *Launch) Model() string {
	if l.Facts.Model.Detail != hostName(l.Host) {
		return ""
	}
	return l.Facts.Model.Subject
}

// Launches are those of one project, newest first, in the user's state folder.
// They can be lost at any time: /clear then takes a fresh reading.
type Launches struct{ path string }

// LaunchesOf returns the launches in the project around env.
func LaunchesOf(env *project.Env) Launches {
	found, _ := env.Project()
	return Launches{project.Under(env.Dirs.State, "header", found.Key()+".json")}
}

type launchFile struct {
	Launches []Launch `json:"launches"`
}

func (s Launches) read() []Launch {
	var file launchFile
	if s.path == "" || store.ReadJSON(s.path, store.MaxConfig, &file) != nil {
		return nil
	}
	return file.Launches
}

// Cleared returns the launch of the window in which /clear was typed. Where the host's
// process cannot be told, that is the one whose session has just been cleared.
func (s Launches) Cleared(host string, pid int) (Launch, bool) {
	var same, ended *Launch
	for _, launch := range s.read() {
		if launch.Host == host && launch.PID == pid {
			same = cmp.Or(same, &launch)
		}
		if launch.Host == host && launch.Ended {
			ended = cmp.Or(ended, &launch)
		}
	}
	if found := cmp.Or(same, ended); found != nil {
		return *found, true
	}
	return Launch{}, false
}

// Of returns the launch that a session belongs to.
func (s Launches) Of(session string) (Launch, bool) {
	for _, launch := range s.read() {
		if launch.Session == session {
			return launch, true
		}
	}
	return Launch{}, false
}

// Keep stores launch in place of the one that the session named earlier belongs to.
func (s Launches) Keep(launch Launch, earlier string) error {
	if s.path == "" {
		return nil
	}
	unlock, err := store.Lock(s.path+".lock", store.Private, lockWait)
	if err != nil {
		return err
	}
	defer unlock()
	others := slices.DeleteFunc(s.read(), func(l Launch) bool { return l.Session == earlier || l.Session == launch.Session })
	text, err := store.Marshal(launchFile{append([]Launch{launch}, others[:min(len(others), maxLaunches-1)]...)})
	if err != nil {
		return err
	}
	return store.WriteVolatile(s.path, store.Private, text)
}
