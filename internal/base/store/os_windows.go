package store

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/windows"
)

const nonBlocking = 0

// patience outlasts a virus scanner or an editor, which hold a file for a moment and do not share it.
const patience = 2 * time.Second

func keepOwner(*os.File, fs.FileInfo) {}

// OpenToRead is os.Open, except that others may replace or delete the file meanwhile, as on Unix.
func OpenToRead(path string) (*os.File, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, err
	}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	const alsoFolders = windows.FILE_FLAG_BACKUP_SEMANTICS
	var handle windows.Handle
	err = whileHeld(func() (err error) {
		handle, err = windows.CreateFile(name, windows.GENERIC_READ, shareAll, nil, windows.OPEN_EXISTING, alsoFolders, 0)
		return err
	})
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(handle), path), nil
}

// rename stays in one folder. A Root's rename replaces a file that is open, which os.Rename never does.
func rename(from, to string) error {
	folder, err := os.OpenRoot(filepath.Dir(to))
	if err != nil {
		return err
	}
	defer folder.Close() //nolint:errcheck // nothing was written through it
	return whileHeld(func() error {
		err := folder.Rename(filepath.Base(from), filepath.Base(to))
		if errors.Is(err, windows.ERROR_ACCESS_DENIED) && isWritable(to) { // what an open file gives outside NTFS
			return windows.ERROR_SHARING_VIOLATION
		}
		return err
	})
}

func isWritable(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&0o200 != 0
}

// whileHeld repeats a call for as long as another program has its file, within patience.
func whileHeld(call func() error) error {
	for deadline := time.Now().Add(patience); ; time.Sleep(rand.N(2 * time.Millisecond)) {
		if err := call(); !errors.Is(err, windows.ERROR_SHARING_VIOLATION) || time.Now().After(deadline) {
			return err
		}
	}
}
