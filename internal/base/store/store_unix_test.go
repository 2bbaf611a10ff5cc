//go:build unix

package store

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestWriteKeepsLinkAndMode(t *testing.T) {
	target, link := scratchFile(t, "old"), filepath.Join(t.TempDir(), "link")
	must(t, os.Chmod(target, 0o604))
	must(t, os.Symlink(target, link))
	for access, want := range []os.FileMode{Shared: 0o604, Private: 0o600} {
		must(t, WriteFile(link, Access(access), []byte("new")))
		info, err := os.Stat(target)
		must(t, err)
		if leadsTo, _ := os.Readlink(link); leadsTo != target || contentOf(t, target) != "new" || info.Mode() != want {
			t.Errorf("link leads to %q, mode %v", leadsTo, info.Mode())
		}
	}
}

func TestSpecialFilesAreRefusedWithoutWaiting(t *testing.T) {
	fifo, endless := filepath.Join(t.TempDir(), "fifo"), filepath.Join(t.TempDir(), "zero")
	must(t, syscall.Mkfifo(fifo, 0o600))
	must(t, os.Symlink("/dev/zero", endless))
	for _, path := range []string{fifo, endless} {
		_, readErr := ReadFile(path, MaxConfig)
		_, lockErr := Lock(path, Shared, 0)
		for i, err := range []error{readErr, lockErr, WriteFile(path, Shared, nil), AppendLines(path, Shared, []byte("x"))} {
			if !errors.Is(err, ErrNotRegular) {
				t.Errorf("%s, call %d: %v", filepath.Base(path), i, err)
			}
		}
	}
}
