package cache

import (
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/guard"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// Derived is a file that keeps one value, for work that only learns as it goes which files it
// rests on. The value is good while each of those is as it was, or is still not there.
type Derived string

// Load returns the value, if it is still good. It costs one stat for each file.
func (d Derived) Load() (value string, ok bool) {
	content, err := store.ReadFile(string(d), store.MaxSource)
	if err != nil {
		return "", false
	}
	fields := strings.Split(string(content), "\x00") // a sum, the value, the paths
	if len(fields) < 2 || fields[0] != sumOf(fields[1:], statesOf(fields[2:])) {
		return "", false
	}
	return fields[1], true
}

// Save keeps a value, which holds no NUL, that was worked out from paths since began. Began is
// by the real clock. If a file may have changed during the work, nothing is kept.
func (d Derived) Save(value string, paths []string, began time.Time) {
	states := statesOf(paths)
	for i, state := range states {
		if !stoodSince(paths[i], state, began) {
			return
		}
	}
	d.write(value, paths, states)
}

// Keep is Save for files that are replaced and never edited, as programs are, so that a new one need not settle.
func (d Derived) Keep(value string, paths []string) { d.write(value, paths, statesOf(paths)) }

func (d Derived) write(value string, paths []string, states []fileState) {
	fields := append([]string{value}, paths...)
	if content := sumOf(fields, states) + "\x00" + strings.Join(fields, "\x00"); d != "" && len(content) <= store.MaxSource {
		_ = store.WriteVolatile(string(d), store.Private, []byte(content)) // the next caller works it out again
	}
}

// statesOf shares a long list among threads, since nearly all of the time is the system's.
func statesOf(paths []string) []fileState {
	const share = 200
	states := make([]fileState, len(paths))
	guard.Together((len(paths)+share-1)/share, func(part int) {
		for i := part * share; i < min((part+1)*share, len(paths)); i++ {
			states[i] = stateOf(paths[i])
		}
	})
	return states
}

// sumOf covers the fields as well as the files, so that a damaged cache fails as an old one does.
func sumOf(fields []string, states []fileState) string {
	digest := xxhash.New()
	for _, field := range fields {
		_, _ = digest.WriteString(field) // a hash takes every write
	}
	var facts []byte
	for _, state := range states {
		facts = state.appendTo(facts[:0])
		_, _ = digest.Write(facts)
	}
	return strconv.FormatUint(digest.Sum64(), 16)
}

// stoodSince reports whether a file last changed well before began. For one that is not there, its folder tells.
func stoodSince(path string, state fileState, began time.Time) bool {
	for ; state == (fileState{}) && filepath.IsAbs(path) && path != filepath.Dir(path); state = stateOf(path) {
		path = filepath.Dir(path)
	}
	return state.changedAt().Add(state.tick()).Before(began)
}
