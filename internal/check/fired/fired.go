// Package fired remembers which of a host's events have ever reached our hook.
//
// Each has a file with a byte for each of its first few arrivals, so that
// from then on an event costs one stat, and no event needs a lock.
package fired

import (
	"bytes"
	"os"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Often is where counting stops: enough arrivals of one event to miss its companion.
const Often = 3

// Arrivals is how often an event came, up to Often, and when the last of those did.
type Arrivals struct {
	Count int
	Last  time.Time
}

// Read returns the arrivals of a kind of event, such as "start" or "before-tool".
func Read(dirs project.Dirs, host, kind string) Arrivals {
	info, err := os.Stat(path(dirs, host, kind))
	if err != nil {
		return Arrivals{}
	}
	return Arrivals{int(min(info.Size(), Often)), info.ModTime()}
}

// Note counts one arrival. Two at once may count as one.
func Note(dirs project.Dirs, host, kind string, now time.Time) error {
	file, count := path(dirs, host, kind), Read(dirs, host, kind).Count
	if file == "" || count == Often {
		return nil
	}
	if err := store.WriteVolatile(file, store.Private, bytes.Repeat([]byte{'.'}, count+1)); err != nil {
		return err
	}
	_ = os.Chtimes(file, now, now) // the real time stands in where this fails
	return nil
}

func path(dirs project.Dirs, host, kind string) string {
	return project.Under(dirs.State, "check", "fired", host+"."+kind)
}
