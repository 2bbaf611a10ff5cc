package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"
)

// Access says who may read a file that we write.
type Access int

const (
	// Shared keeps an existing file's mode, and leaves a new one's to the umask.
	Shared Access = iota
	// Private is mode 0600, in folders made 0700.
	Private
)

func (a Access) file() fs.FileMode { return a.folder() &^ 0o111 }

func (a Access) folder() fs.FileMode {
	if a == Private {
		return 0o700
	}
	return 0o777
}

// WriteFile replaces a file atomically and durably, making its folder if need be.
func WriteFile(path string, access Access, content []byte) error {
	return Replace(path, access, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// Replace is WriteFile for content that is streamed. An error from fill leaves the old file.
func Replace(path string, access Access, fill func(io.Writer) error) error {
	return replace(path, access, rename, func(temp *os.File) error {
		if err := fill(temp); err != nil {
			return err
		}
		return temp.Sync()
	})
}

// WriteVolatile is WriteFile without the wait for the disk, for what a hook writes
// and a power cut may take: caches, and the state of running sessions.
func WriteVolatile(path string, access Access, content []byte) error {
	return replace(path, access, renameQuickly, func(temp *os.File) error {
		_, err := temp.Write(content)
		return err
	})
}

func replace(path string, access Access, rename func(from, to string) error, fill func(*os.File) error) error {
	target, existing, err := followLinks(path)
	if err != nil {
		return fileError(path, err)
	}
	name := filepath.Join(filepath.Dir(target), fmt.Sprintf(".%s.%08x.tmp", filepath.Base(target), rand.Uint32()))
	temp, err := create(name, os.O_WRONLY|os.O_EXCL, access)
	if err != nil {
		return fileError(path, err)
	}
	if existing != nil && access == Shared {
		keepOwner(temp, existing)
		err = temp.Chmod(existing.Mode().Perm())
	}
	if err == nil {
		err = fill(temp)
	}
	if err = errors.Join(err, temp.Close()); err == nil {
		err = rename(name, target)
	}
	if err != nil {
		_ = os.Remove(name)
	}
	return fileError(path, err)
}

// Remove deletes a file, or a link and not its target. One that is not there is no error.
func Remove(path string) error {
	if err := whileHeld(func() error { return os.Remove(path) }); !Missing(err) {
		return fileError(path, err)
	}
	return nil
}

// create makes the folder only after a miss, since it nearly always exists.
func create(path string, flag int, access Access) (*os.File, error) {
	file, err := os.OpenFile(path, flag|os.O_CREATE|nonBlocking, access.file())
	if !Missing(err) {
		return file, err
	}
	if err := os.MkdirAll(filepath.Dir(path), access.folder()); err != nil {
		return nil, err
	}
	return os.OpenFile(path, flag|os.O_CREATE|nonBlocking, access.file())
}

// followLinks finds the file that path leads to, so that a rename replaces it and not the link.
func followLinks(path string) (target string, existing fs.FileInfo, err error) {
	for range 40 {
		info, err := os.Lstat(path)
		switch {
		case Missing(err):
			return path, nil, nil
		case err != nil:
			return "", nil, err
		case info.Mode().IsRegular():
			return path, info, nil
		case info.Mode()&fs.ModeSymlink == 0:
			return "", nil, ErrNotRegular
		}
		next, err := os.Readlink(path)
		if err != nil {
			return "", nil, err
		}
		if !filepath.IsAbs(next) {
			folder, err := filepath.EvalSymlinks(filepath.Dir(path))
			if err != nil {
				return "", nil, err
			}
			next = filepath.Join(folder, next)
		}
		path = next
	}
	return "", nil, errors.New("too many levels of symbolic links")
}

// Backup copies a file to NAME.bak-YYYYMMDD-HHMMSS with its mode, and never over an earlier copy.
func Backup(path string, now time.Time) (string, error) {
	source, info, err := Open(path, math.MaxInt64)
	if err != nil {
		return "", err
	}
	defer source.Close()
	for ; ; now = now.Add(time.Second) {
		name := path + now.Format(".bak-20060102-150405")
		backup, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err != nil {
			return "", fileError(name, err)
		}
		_, err = io.Copy(backup, source)
		if err = errors.Join(err, backup.Sync(), backup.Close()); err != nil {
			_ = os.Remove(name)
			return "", fileError(name, err)
		}
		return name, nil
	}
}
