package session

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// ErrNowhere means that there is no state folder, or no session id to file a state under.
var ErrNowhere = errors.New("nowhere to keep the session's state, since HOME is not set")

const lockWait = 2 * time.Second

// Store is the folder of open sessions.
type Store struct{ dir string }

// In touches no disk.
func In(dirs project.Dirs) Store { return Store{project.Under(dirs.State, "sessions")} }

// Read returns a session's state without taking its lock, and whether there is one.
func (s Store) Read(id string) (State, bool) {
	if s.dir == "" || id == "" {
		return State{ID: id}, false
	}
	path, _ := s.paths(id)
	state, _, ok := read(path)
	state.ID = id
	return state, ok
}

// List returns the sessions that have not ended, abandoned ones among them.
func (s Store) List() []State {
	var states []State
	for path := range s.files {
		if state, _, ok := read(path); ok {
			states = append(states, state)
		}
	}
	return states
}

// Abandoned returns sessions that are over although no end has closed them, the oldest first.
// It stops looking after a dozen live ones, so that a start costs the same on a machine that
// runs hundreds. The order of its search is random, so a later start finds the rest.
// Of each it gives only the id, the root and the signs of life; Close has the whole.
func (s Store) Abandoned(now time.Time) []State {
	const mostLive = 12
	var abandoned []State
	live, gone := 0, map[process.ID]bool{}
	for path := range s.files {
		stored, _ := store.ReadValue(path, store.MaxConfig) // a damaged one has no fields, as in read
		var state State
		if state.lifeFields().Decode(stored) != nil || state.ID == "" {
			continue
		}
		if _, asked := gone[state.Process]; !asked {
			gone[state.Process] = state.Process.Gone()
		}
		if gone[state.Process] || state.over(now) {
			abandoned = append(abandoned, state)
		} else if live++; live == mostLive {
			break
		}
	}
	slices.SortFunc(abandoned, func(a, b State) int { return a.SeenAt.Compare(b.SeenAt) })
	return abandoned
}

// files gives the sessions' files in a random order. It lists the folder only as far as it is asked to.
func (s Store) files(yield func(path string) bool) {
	folder, err := store.OpenFolder(s.dir)
	if err != nil {
		return // no folder, no sessions
	}
	defer folder.Close()
	for err == nil {
		var names []string
		names, err = folder.Readdirnames(128)
		for _, i := range rand.Perm(len(names)) {
			if strings.HasSuffix(names[i], ".json") && !yield(filepath.Join(s.dir, names[i])) {
				return
			}
		}
	}
}

// Update changes a session's state under its lock, and writes it if it did change.
// Where nothing can be kept, change still runs, on a blank state, and the error says why.
func (s Store) Update(id string, change func(*State)) error {
	path, unlock, err := s.lock(id)
	if err != nil {
		state, _ := s.Read(id)
		change(&state)
		return err
	}
	defer unlock()
	state, before, _ := read(path)
	state.ID = id
	change(&state)
	after := state.fields().Encode()
	if after == before {
		return nil
	}
	return store.WriteVolatile(path, store.Private, []byte(after))
}

// Close hands a session's state to finish, and then forgets it. Of several callers only
// one gets the state. It stays, for a later try, if finish fails or its process is killed.
func (s Store) Close(id string, finish func(State) error) error {
	if _, ok := s.Read(id); !ok {
		return nil
	}
	path, unlock, err := s.lock(id)
	if err != nil {
		return err
	}
	defer unlock()
	state, _, ok := read(path)
	if !ok {
		return nil
	}
	if err := finish(state); err != nil {
		return err
	}
	s.keepSeen(state)
	return os.Remove(path)
}

// paths spreads sessions over a few lock files, since those are never deleted.
func (s Store) paths(id string) (state, lock string) {
	name := fmt.Sprintf("%016x", xxhash.Sum64String(id))
	return filepath.Join(s.dir, name+".json"), filepath.Join(s.dir, name[:1]+".lock")
}

func (s Store) lock(id string) (path string, unlock func(), err error) {
	if s.dir == "" || id == "" {
		return "", nil, ErrNowhere
	}
	path, lock := s.paths(id)
	unlock, err = store.Lock(lock, store.Private, lockWait)
	return path, unlock, err
}

// read takes a damaged file for none: only a power cut makes one, and that ended the session.
func read(path string) (state State, stored store.Value, ok bool) {
	stored, err := store.ReadValue(path, store.MaxConfig)
	if err != nil || state.fields().Decode(stored) != nil || state.ID == "" {
		return State{}, "", false
	}
	return state, stored, true
}
