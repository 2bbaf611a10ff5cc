//go:build unix

package store

import (
	"io/fs"
	"os"
	"syscall"
)

const nonBlocking = syscall.O_NONBLOCK

// OpenToRead is os.Open, except that it never waits on a FIFO.
func OpenToRead(path string) (*os.File, error) { return os.OpenFile(path, os.O_RDONLY|nonBlocking, 0) }

func rename(from, to string) error { return os.Rename(from, to) }

// whileHeld has nothing to wait for: here no program can keep a file to itself.
func whileHeld(call func() error) error { return call() }

// keepOwner matters under sudo. Anyone else is refused, and owns the file already.
func keepOwner(file *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid))
	}
}
