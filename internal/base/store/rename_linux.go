package store

import (
	"os"

	"golang.org/x/sys/unix"
)

// renameQuickly swaps the two names and deletes the old file, which is as atomic as a rename.
// For a rename over a file ext4 gives the new one its blocks at once, and the next write has to free them.
func renameQuickly(from, to string) error {
	if unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_EXCHANGE) != nil {
		return os.Rename(from, to) // there is nothing to swap with, or the file system cannot
	}
	_ = unix.Unlink(from) // the new content is in place whatever becomes of the old
	return nil
}
