package probe

import (
	"context"
	"errors"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/cache"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Policy says when a program may be started for an answer.
type Policy int

const (
	// Never takes what the cache has.
	Never Policy = iota
	// IfChanged asks when the cache has nothing for the program as it is now.
	IfChanged
	// IfDoubtful also asks again after a failure, and after a day: a version manager's
	// shim stays the same file while the program behind it changes.
	IfDoubtful
)

// errNotAsked means that the cache had no answer, and the policy allowed no program.
var errNotAsked = errors.New("not asked yet, since a start runs no program")

// Question is one thing to ask of a program.
type Question struct {
	// Name is the answer's file in the cache.
	Name    string
	Program string
	// Context is whatever else the answer depends on, besides files.
	Context string
	// Ask runs the program. It also returns the other files whose change outdates the answer.
	Ask func() (answer string, watched []string, err error)
}

// Answer returns the cached answer while the program is the same file, and otherwise asks.
// A failure is kept too, so that a program that hangs holds up one start and not each.
func (q Question) Answer(env *project.Env, policy Policy) (string, error) {
	var (
		about, answer, failure string
		askedAt                time.Time
	)
	entry := store.Fields{"about": &about, "answer": &answer, "failure": &failure, "asked_at": &askedAt}
	file, subject := cache.Derived(cachePath(env, q.Name)), q.Program+" "+q.Context
	kept, valid := file.Load()
	valid = valid && entry.Decode(store.Value(kept)) == nil && about == subject
	doubtful := failure != "" || env.Now.Sub(askedAt).Abs() > day
	switch {
	case !valid && policy == Never:
		return "", errNotAsked
	case !valid, doubtful && policy == IfDoubtful:
		fresh, watched, err := q.Ask()
		if errors.Is(err, context.Canceled) { // an interrupt says nothing about the program
			return "", err
		}
		about, answer, failure, askedAt = subject, fresh, "", env.Now
		if err != nil {
			failure = err.Error()
		}
		file.Keep(string(entry.Encode()), append(watched, q.Program))
	}
	if failure != "" {
		return "", errors.New(failure)
	}
	return answer, nil
}

const day = 24 * time.Hour

func cachePath(env *project.Env, name string) string {
	return project.Under(env.Dirs.Cache, "check", name)
}
