// Package store is the one way that files are read, written and locked.
//
// Reads refuse what is not a regular file or is over its limit, and take the
// encodings that editors save. Writes are atomic, and keep a file's mode and
// the symlink that leads to it.
package store

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// Size limits, far above real use. docs/reference/limits.md lists them.
const (
	MaxConfig = 4 << 20   // settings, instructions and our own state
	MaxSource = 16 << 20  // a source file or a document
	MaxLedger = 256 << 20 // a JSONL ledger
	MaxLine   = 1 << 20   // one line of a ledger
)

// Reasons for which a file is refused.
var (
	ErrNotRegular = errors.New("not a regular file")
	ErrTooLarge   = errors.New("too large")
)

// FileError names the file, and the line where there is one, that caused an error.
type FileError struct {
	Path string
	Line int
	Err  error
}

func (e *FileError) Error() string {
	if e.Line > 0 {
		return fmt.Sprintf("%s:%d: %v", e.Path, e.Line, e.Err)
	}
	return fmt.Sprintf("%s: %v", e.Path, e.Err)
}

func (e *FileError) Unwrap() error { return e.Err }

// fileError names path once, without the system call or the temporary file that failed.
func fileError(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	} else if cause, ok := errors.AsType[*os.LinkError](err); ok {
		err = cause.Err
	}
	if cause, ok := errors.AsType[*os.SyscallError](err); ok {
		err = cause.Err
	}
	return &FileError{Path: path, Err: err}
}

// Missing reports whether err only says that the file is not there, as when a
// folder on the way to it is a file.
func Missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// IsFolder reports whether path leads to a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Open opens a regular file of at most limit bytes. It never waits on a FIFO.
func Open(path string, limit int64) (*os.File, fs.FileInfo, error) {
	file, err := OpenToRead(path)
	if err != nil {
		return nil, nil, fileError(path, err)
	}
	info, err := file.Stat()
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = ErrNotRegular
	case info.Size() > limit:
		err = fmt.Errorf("%w: %s, and the limit is %s", ErrTooLarge, size(info.Size()), size(limit))
	default:
		return file, info, nil
	}
	_ = file.Close()
	return nil, nil, fileError(path, err)
}

// OpenFolder opens a folder, to be listed in parts. It never waits on a FIFO.
func OpenFolder(path string) (*os.File, error) {
	folder, err := OpenToRead(path)
	return folder, fileError(path, err)
}

// ReadFile returns the bytes of a regular file of at most limit bytes.
func ReadFile(path string, limit int64) ([]byte, error) {
	file, info, err := Open(path, limit)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(file, limit)); err != nil {
		return nil, fileError(path, err)
	}
	return content.Bytes(), nil
}

// ReadText returns a file as UTF-8 without a byte-order mark. Line ends stay as they are.
func ReadText(path string, limit int64) (string, error) {
	raw, err := ReadFile(path, limit)
	if err != nil {
		return "", err
	}
	text, _ := Decode(raw)
	return string(text), nil
}

func size(n int64) string {
	if n < 1<<20 {
		return fmt.Sprintf("%d bytes", n)
	}
	return fmt.Sprintf("%d MiB", (n+1<<20-1)>>20)
}
