package export

import (
	"math/rand/v2"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/telemetry/consent"
)

const (
	firstPause = time.Minute
	maxPause   = 24 * time.Hour
)

// Pause is the wait after a failed request. The zero value is none.
type Pause struct {
	Until    time.Time `json:"until"`
	Failures int       `json:"failures"`
	Cause    string    `json:"cause"`
	// Requested is true when the server set the wait, by Retry-After.
	Requested bool `json:"requested"`
	// Size is that of the next request, so that a sender which ran out of time while halving is carried on.
	Size int `json:"size,omitempty"`
	// Endpoint is a hash of the URL that failed. Another starts afresh.
	Endpoint uint64 `json:"endpoint,string"`
}

func pausePath(dirs project.Dirs) string {
	return project.Under(consent.RecordsFolder(dirs), "retry.json")
}

// PauseFor returns what the latest failure at an endpoint left, even if its time is up.
func PauseFor(dirs project.Dirs, to consent.Destination) Pause {
	var pause Pause
	if store.ReadJSON(pausePath(dirs), store.MaxConfig, &pause) != nil || pause.Endpoint != xxhash.Sum64String(to.String()) {
		return Pause{}
	}
	return pause
}

// Holds reports whether it is too early to try again. A wait beyond the longest comes of a clock that was wrong.
func (p Pause) Holds(now time.Time) bool { return now.Before(p.Until) && p.Until.Sub(now) <= maxPause }

// after doubles the wait, and takes up to half off at random so that a fleet does not come back at once.
func (p Pause) after(failed response, to consent.Destination, now time.Time) Pause {
	wait := min(firstPause<<max(0, min(p.Failures, 16)), maxPause)
	wait -= rand.N(wait / 2)
	if failed.retryAfter > 0 {
		wait = failed.retryAfter
	}
	return Pause{
		Until: now.Add(wait).UTC(), Failures: p.Failures + 1, Cause: failed.cause,
		Requested: failed.retryAfter > 0, Endpoint: xxhash.Sum64String(to.String()),
	}
}

func (p Pause) save(dirs project.Dirs) error {
	content, err := store.MarshalFile(p)
	if err != nil {
		return err
	}
	return store.WriteVolatile(pausePath(dirs), store.Private, content)
}
