package status

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// FolderName is the name of the state's folder in the cache, and of the socket's.
const FolderName = "agent-status-indicator"

const (
	lockWait   = 2 * time.Second
	lockRounds = 3
)

// ErrNowhere means that there is no cache folder.
var ErrNowhere = errors.New("nowhere to keep the status, since HOME is not set")

// File is the user's state file.
type File struct{ folder string }

// In touches no disk.
func In(dirs project.Dirs) File { return File{project.Under(dirs.CacheHome, FolderName)} }

// Folder holds the file and its lock. It is empty when there is no cache folder.
func (f File) Folder() string { return f.folder }

func (f File) path() string { return filepath.Join(f.folder, "state.json") }

// Read returns the sessions as they are now. It takes no lock and writes nothing.
func (f File) Read(now time.Time) (*Board, error) {
	b, _, err := f.load()
	if err != nil {
		return nil, err
	}
	b.settle(now)
	return b, nil
}

// Refresh is Read, and also writes what it found out, for those who only read the file.
// The board is good even when that write fails.
func (f File) Refresh(now time.Time) (*Board, error) {
	return f.change(now, func(b *Board) { b.settle(now) })
}

func (f File) load() (*Board, []byte, error) {
	raw, err := f.content()
	if err != nil {
		return nil, nil, err
	}
	b, err := decode(f.path(), raw)
	return b, raw, unusable(err)
}

func (f File) content() ([]byte, error) {
	if f.folder == "" {
		return nil, nil
	}
	raw, err := store.ReadFile(f.path(), store.MaxConfig)
	if err == nil || store.Missing(err) {
		return raw, nil
	}
	if _, unreachable := os.Lstat(f.path()); unreachable != nil {
		return nil, err // the fault is a folder's, so setting the file aside would not help
	}
	return nil, unusable(err)
}

func unusable(err error) error {
	if err == nil {
		return nil
	}
	return &term.Problem{What: err.Error(), Next: "set it aside with: " + self.Name + " status update all idle", Err: err}
}

// change applies edit, and writes the file if that changed anything. Most calls
// change nothing, so the lock is taken only after a trial without it.
func (f File) change(now time.Time, edit func(*Board)) (*Board, error) {
	b, tried, err := f.load()
	if err != nil {
		return nil, err
	}
	if edit(b); !b.changed() {
		return b, nil
	}
	unlock, err := f.lock()
	if err != nil {
		return b, err
	}
	defer unlock()
	if current, err := f.content(); err != nil || !bytes.Equal(current, tried) {
		if b, _, err = f.load(); err != nil {
			return nil, err
		}
		if edit(b); !b.changed() {
			return b, nil
		}
	}
	return b, f.write(b, now)
}

// lock waits for a further round only while others keep writing the file. A holder that is stuck does not.
func (f File) lock() (unlock func(), err error) {
	if f.folder == "" {
		return nil, ErrNowhere
	}
	for range lockRounds {
		unlock, err = store.Lock(filepath.Join(f.folder, "state.lock"), store.Private, lockWait)
		if !errors.Is(err, store.ErrBusy) {
			break
		}
		if info, statErr := os.Stat(f.path()); statErr != nil || time.Since(info.ModTime()) > lockWait/2 {
			break
		}
	}
	return unlock, err
}

func (f File) write(b *Board, now time.Time) error {
	b.updatedAt = SecondsOf(now)
	content, err := store.Indent([]byte(b.JSON()))
	if err != nil {
		return err
	}
	if len(content) > store.MaxConfig {
		return unusable(&store.FileError{Path: f.path(), Err: fmt.Errorf("%w: the limit is %d MiB", store.ErrTooLarge, store.MaxConfig>>20)})
	}
	return store.WriteVolatile(f.path(), store.Private, content)
}

// setAside renames a file that cannot be read. A good file stays.
func (f File) setAside(now time.Time, warn func(error)) error {
	if _, _, err := f.load(); err == nil {
		return nil
	}
	unlock, err := f.lock()
	if err != nil {
		return err
	}
	defer unlock()
	if _, _, err := f.load(); err == nil {
		return nil
	}
	for stamp := now.UnixNano(); ; stamp++ {
		aside := filepath.Join(f.folder, fmt.Sprintf("state.corrupt-%d.json", stamp))
		if _, err := os.Lstat(aside); err == nil {
			continue
		}
		if err := os.Rename(f.path(), aside); err != nil {
			return err
		}
		warn(fmt.Errorf("the state file could not be read, and is kept as %s", aside))
		return f.write(emptyBoard(), now)
	}
}
