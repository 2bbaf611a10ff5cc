package self

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// Kept is the path of a copy of the program, for hooks to call where the original will not stay put.
type Kept string

// originFile names the original whose upgrades the copy follows, if there is one.
func (k Kept) originFile() string { return string(k) + ".origin" }

// Matches reports whether the copy was made of the file that is at program now.
func (k Kept) Matches(program string) bool {
	kept, keptErr := os.Stat(string(k))
	original, err := os.Stat(program)
	return keptErr == nil && err == nil && kept.Size() == original.Size() && kept.ModTime().Equal(original.ModTime())
}

// Make copies program. With follow, Upgrade will take its later versions too.
func (k Kept) Make(program string, follow bool) error {
	if !k.Matches(program) {
		if err := k.copy(program); err != nil {
			return err
		}
	}
	if !follow {
		return store.Remove(k.originFile())
	}
	return store.WriteFile(k.originFile(), store.Private, []byte(program))
}

// Upgrade copies the original again if it has changed. If it is gone, the copy goes on as it is.
func (k Kept) Upgrade() error {
	if !filepath.IsAbs(string(k)) {
		return nil
	}
	origin, err := store.ReadText(k.originFile(), store.MaxConfig)
	if err == nil && !k.Matches(origin) {
		err = k.copy(origin)
	}
	if store.Missing(err) {
		return nil
	}
	return err
}

// Remove deletes the copy.
func (k Kept) Remove() error {
	k.removeReplaced()
	return errors.Join(store.Remove(k.originFile()), store.Remove(string(k)))
}

func (k Kept) copy(program string) error {
	original, info, err := store.Open(program, math.MaxInt64)
	if err != nil {
		return err
	}
	defer original.Close()
	fresh := k.beside("new")
	defer os.Remove(fresh) //nolint:errcheck // it has been renamed, unless something failed
	if err := store.Replace(fresh, store.Shared, func(w io.Writer) error { _, err := io.Copy(w, original); return err }); err != nil {
		return err
	}
	if err := errors.Join(os.Chmod(fresh, 0o755), os.Chtimes(fresh, time.Time{}, info.ModTime())); err != nil {
		return err
	}
	// The package manager may be half way through writing it, and a broken copy could never mend itself.
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	trial := exec.CommandContext(ctx, fresh, "--version")
	trial.Args[0] = Name
	if err := trial.Run(); err != nil {
		return fmt.Errorf("a copy of %s does not run in %s: %w", program, filepath.Dir(fresh), err)
	}
	if runtime.GOOS == "windows" { // there a running program can be moved, but not replaced
		_ = os.Rename(string(k), k.beside("old"))
		defer k.removeReplaced()
	}
	return os.Rename(fresh, string(k))
}

// beside is a name of this process's own, with the extension that Windows needs to run it.
func (k Kept) beside(kind string) string {
	return filepath.Join(filepath.Dir(string(k)), fmt.Sprintf(".%s-%d-%s", kind, os.Getpid(), filepath.Base(string(k))))
}

// removeReplaced leaves those that still run for the next time.
func (k Kept) removeReplaced() {
	folder := filepath.Dir(string(k))
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if old, _ := filepath.Match(".old-*", entry.Name()); old {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
