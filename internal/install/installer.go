package install

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Action is what happened to one thing, or in a dry run what would.
type Action string

// The actions.
const (
	Added     Action = "added"
	Updated   Action = "updated"
	Removed   Action = "removed"
	Unchanged Action = "unchanged"
	// Kept is something of the user's, where ours would be.
	Kept Action = "kept"
)

// Change is one line of a report.
type Change struct {
	Action Action `json:"action"`
	What   string `json:"what"`
	Path   string `json:"path"`
}

// Installer changes the user's files, and keeps the receipt by which that is undone.
type Installer struct {
	env     *project.Env
	dryRun  bool
	receipt receipt
	// saved is the receipt as it is on disk.
	saved  []byte
	unlock func()
	// unwritable is why nothing can be changed. It is told at the first change, with its context.
	unwritable error
	// keepsProgram is set once KeepProgram has made its copy, which a plugin needs too.
	keepsProgram bool
}

// Open waits for any other installer, and reads the receipt. A dry run writes nothing at all.
func Open(env *project.Env, dryRun bool) (*Installer, error) {
	if env.Dirs.Home == "" {
		return nil, &term.Problem{What: "the home folder is unknown", Next: "set HOME to its absolute path"}
	}
	in := &Installer{env: env, dryRun: dryRun}
	var forLock receipt
	if !dryRun {
		forLock.noteFolders(in.lockFile())
		in.unlock, in.unwritable = store.Lock(in.lockFile(), store.Private, 10*time.Second)
	}
	if err := in.readReceipt(); err != nil {
		if in.unlock != nil {
			in.unlock()
		}
		return nil, &term.Problem{What: err.Error(), Next: "delete that file; uninstall may then leave empty folders behind", Err: err}
	}
	in.receipt.Folders = append(in.receipt.Folders, forLock.Folders...)
	return in, nil
}

func (in *Installer) receiptFile() string { return filepath.Join(in.env.Dirs.State, "install.json") }

func (in *Installer) lockFile() string { return filepath.Join(in.env.Dirs.State, "install.lock") }

func (in *Installer) readReceipt() error {
	err := store.ReadJSON(in.receiptFile(), store.MaxConfig, &in.receipt)
	if err != nil && !store.Missing(err) && in.unwritable == nil {
		return err
	}
	if in.receipt.Settings == nil {
		in.receipt.Settings = map[string]*edited{}
	}
	if in.receipt.Files == nil {
		in.receipt.Files = map[string]map[string]string{}
	}
	in.saved, err = store.MarshalFile(in.receipt)
	return err
}

// Close saves the receipt. Once nothing is installed, it removes that too.
func (in *Installer) Close() error {
	if in.unlock == nil {
		return nil
	}
	if in.receipt.empty() && !in.keepsProgram {
		err := errors.Join(in.keptProgram().Remove(), store.Remove(in.receiptFile()))
		// Windows cannot remove an open file. An installer that takes the lock in
		// between shares it with a third at worst, and every write is still atomic.
		in.unlock()
		err = errors.Join(err, store.Remove(in.lockFile()))
		in.receipt.removeEmptyFolders()
		return err
	}
	defer in.unlock()
	in.receipt.removeEmptyFolders()
	text, err := store.MarshalFile(in.receipt)
	if err != nil || bytes.Equal(text, in.saved) {
		return err
	}
	return store.WriteFile(in.receiptFile(), store.Private, text)
}

// Leftovers returns the folders of ours that are still there, once nothing is installed. It is for after Close.
func (in *Installer) Leftovers() (kept []Change) {
	if !in.receipt.empty() || in.dryRun {
		return nil
	}
	dirs := in.env.Dirs
	for _, folder := range []Change{
		{Kept, "caches and the index of past sessions", dirs.Cache},
		{Kept, "hand-overs, session state and usage records", dirs.State},
		{Kept, "your settings and telemetry answer", dirs.Config},
		{Kept, "your own learnings", project.Under(dirs.DataHome, self.Name)},
	} {
		if _, err := os.Stat(folder.Path); err == nil {
			kept = append(kept, folder)
		}
	}
	return kept
}

// write is the one way that an installer makes or replaces a file.
func (in *Installer) write(path string, access store.Access, content []byte) error {
	if in.dryRun || in.unwritable != nil {
		return in.unwritable
	}
	in.receipt.noteFolders(path)
	return store.WriteFile(path, access, content)
}

func (in *Installer) delete(path string) error {
	if in.dryRun || in.unwritable != nil {
		return in.unwritable
	}
	return store.Remove(path)
}
