package session

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// resumable is how long hosts keep a session that can be resumed.
const resumable = 30 * 24 * time.Hour

// Seen returns the keys of what a session's model was given, also when the session has ended.
func (s Store) Seen(id string) []string {
	switch state, open := s.Read(id); {
	case s.dir == "", id == "", state.HeldContext != "":
		return nil
	case open:
		return state.Seen
	}
	keys, _ := store.ReadValue(s.endedPath(id), store.MaxConfig) // without them the model gets everything again
	return keys.Texts()
}

// keepSeen leaves what Seen reads. About one call in sixteen also clears away the old ones.
func (s Store) keepSeen(state State) {
	path := s.endedPath(state.ID)
	if len(state.Seen) == 0 || state.HeldContext != "" { // which the model never got
		_ = store.Remove(path)
		return
	}
	_ = store.WriteVolatile(path, store.Private, []byte(store.Array(state.Seen, store.Quote)))
	if !strings.HasPrefix(filepath.Base(path), "0") {
		return
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > resumable {
			_ = os.Remove(filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
}

func (s Store) endedPath(id string) string {
	open, _ := s.paths(id)
	return filepath.Join(s.dir+"-ended", filepath.Base(open))
}
