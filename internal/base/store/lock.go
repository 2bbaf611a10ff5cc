package store

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// ErrBusy means that another process held a lock for the whole wait.
var ErrBusy = errors.New("locked by another process")

// Lock takes the cross-process lock kept in the file at path, waiting at most wait.
// The system frees it when its holder dies. The file is never deleted, since that
// would let two processes lock different inodes.
func Lock(path string, access Access, wait time.Duration) (unlock func(), err error) {
	info, err := os.Lstat(path)
	switch {
	case Missing(err):
		err = os.MkdirAll(filepath.Dir(path), access.folder())
	case err == nil && !info.Mode().IsRegular():
		err = ErrNotRegular // a link could make us create a file elsewhere
	}
	if err != nil {
		return nil, fileError(path, err)
	}
	return acquire(flock.New(path, flock.SetPermissions(access.file())), wait)
}

// LockFolder is Lock on a folder itself, which leaves no file behind. Windows and NFS refuse it.
func LockFolder(path string, wait time.Duration) (unlock func(), err error) {
	return acquire(flock.New(path, flock.SetFlag(os.O_RDONLY|nonBlocking)), wait)
}

func acquire(lock *flock.Flock, wait time.Duration) (unlock func(), err error) {
	deadline := time.Now().Add(wait)
	for pause := 200 * time.Microsecond; ; pause = min(2*pause, 10*time.Millisecond) {
		held, err := lock.TryLock()
		switch {
		case err != nil:
			return nil, fileError(lock.Path(), err)
		case held:
			return func() { _ = lock.Unlock() }, nil
		case time.Now().After(deadline):
			return nil, fileError(lock.Path(), ErrBusy)
		}
		time.Sleep(pause)
	}
}
