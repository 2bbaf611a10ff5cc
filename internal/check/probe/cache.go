package probe

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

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

type entry struct {
	Identity string   `json:"identity"`
	Watched  []string `json:"watched,omitempty"`
	Answer   string   `json:"answer,omitempty"`
	Failure  string   `json:"failure,omitempty"`
	AskedAt  int64    `json:"asked_at"`
}

// Answer returns the cached answer while the program is the same file, and otherwise asks.
// A failure is kept too, so that a program that hangs holds up one start and not each.
func (q Question) Answer(env *project.Env, policy Policy) (string, error) {
	path := cachePath(env, q.Name+".json")
	var kept entry
	valid := store.ReadJSON(path, store.MaxConfig, &kept) == nil && kept.Identity == q.identity(kept.Watched) &&
		cmp.Or(kept.Answer, kept.Failure) != ""
	doubtful := kept.Failure != "" || env.Now.Sub(time.Unix(kept.AskedAt, 0)).Abs() > day
	switch {
	case !valid && policy == Never:
		return "", errNotAsked
	case !valid, doubtful && policy == IfDoubtful:
		answer, watched, err := q.Ask()
		if errors.Is(err, context.Canceled) { // an interrupt says nothing about the program
			return "", err
		}
		kept = entry{Identity: q.identity(watched), Watched: watched, Answer: answer, AskedAt: env.Now.Unix()}
		if err != nil {
			kept.Failure = err.Error()
		}
		_ = writeCache(path, kept) // without a cache it is asked again
	}
	if kept.Failure != "" {
		return "", errors.New(kept.Failure)
	}
	return kept.Answer, nil
}

func (q Question) identity(watched []string) string {
	parts := []string{q.Program, q.Context, stamp(q.Program)}
	for _, path := range watched {
		parts = append(parts, stamp(path))
	}
	return strings.Join(parts, " ")
}

const day = 24 * time.Hour

var errNoCache = errors.New("there is no cache folder, since HOME is not set")

func cachePath(env *project.Env, name string) string {
	return project.Under(env.Dirs.Cache, "check", name)
}

func writeCache[Value any](path string, value Value) error {
	if path == "" {
		return errNoCache
	}
	text, err := store.MarshalFile(value)
	if err != nil {
		return err
	}
	return store.WriteVolatile(path, store.Private, text)
}
