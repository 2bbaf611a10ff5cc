package cache

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// Folder holds caches, each named KIND/KEY or KIND/KEY.SOMETHING after the key of its checkout. Its list
// of checkouts has a line "KEY ROOT" for each, so that the caches of one that is gone can be found.
type Folder string

const (
	keyLength = 16
	// patience is for a checkout on a network drive that does not answer.
	patience = 500 * time.Millisecond
	// unlistedLife is how long a cache outlasts its last change, if the list does not have its checkout.
	unlistedLife = 30 * 24 * time.Hour
)

// Tidy lists a checkout, and removes the caches of those that are gone. It costs one stat for each that is listed.
func (f Folder) Tidy(key, root string) {
	if f == "" || strings.Contains(root, "\n") {
		return
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		f.tidy(key, root)
	}()
	select {
	case <-done:
	case <-time.After(patience):
	}
}

func (f Folder) tidy(key, root string) {
	path := filepath.Join(string(f), "checkouts")
	text, _ := store.ReadText(path, store.MaxConfig) // an unreadable list is begun again
	own, listed, kept := key+" "+root+"\n", false, ""
	for line := range strings.Lines(text) {
		other, root, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		if line == own {
			listed = true
		} else if _, err := os.Lstat(root); store.Missing(err) {
			f.Remove("*", other)
			continue
		}
		kept += line
	}
	if !listed {
		kept += own
		f.remove("*", func(other string, entry os.DirEntry) bool {
			info, err := entry.Info()
			return err == nil && time.Since(info.ModTime()) > unlistedLife && !strings.Contains(kept, other+" ")
		})
	}
	if kept != text {
		_ = store.WriteVolatile(path, store.Private, []byte(kept)) // a line that is lost in a race is added at the next start
	}
}

// Remove deletes the caches of one kind, or with "*" of all, for some checkouts, or with no keys for all.
func (f Folder) Remove(kind string, keys ...string) {
	f.remove(kind, func(key string, _ os.DirEntry) bool { return len(keys) == 0 || slices.Contains(keys, key) })
}

func (f Folder) remove(kind string, unwanted func(key string, entry os.DirEntry) bool) {
	kinds, _ := os.ReadDir(string(f))
	for _, folder := range kinds {
		if !folder.IsDir() || kind != "*" && kind != folder.Name() {
			continue
		}
		entries, _ := os.ReadDir(filepath.Join(string(f), folder.Name()))
		for _, entry := range entries {
			key, _, _ := strings.Cut(strings.TrimPrefix(entry.Name(), "."), ".") // a killed writer's file starts with a dot
			if len(key) == keyLength && strings.Trim(key, "0123456789abcdef") == "" && unwanted(key, entry) {
				_ = os.RemoveAll(filepath.Join(string(f), folder.Name(), entry.Name())) // what stays only takes room
			}
		}
	}
}
