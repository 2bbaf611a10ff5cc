package record

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// Lines calls visit with each line that is not blank, and returns why the file
// could not be read to its end. A file that is not there has no lines.
func (f File) Lines(visit func(line []byte)) error {
	opened, _, err := f.Open()
	if store.Missing(err) {
		return nil
	} else if err != nil {
		return err
	}
	defer opened.Close()
	var damage Damage
	Scan(&damage, f.Name, func(each func(store.Line) bool) error { return store.ScanLines(opened, each) }, func(line store.Line) error {
		visit(trimLine(line.Text))
		return nil
	})
	return errors.Join(damage.Files...)
}

// Rewrite replaces each line that is not blank with what edit returns, drops it for nil, and
// then adds more. It is atomic and durable, and keeps the file's encoding and line ends.
// A file that would stay the same is not written. The caller holds the lock.
func (f File) Rewrite(edit func(line []byte) []byte, more func() [][]byte) error {
	if f.Err != nil {
		return f.Err
	}
	raw, err := store.ReadFile(f.Path, store.MaxLedger)
	if err != nil && !store.Missing(err) {
		return f.named(err)
	}
	old, encoding := store.Decode(raw)
	text := rewritten(old, edit)
	if more != nil {
		text = extended(text, store.LineEnd(old), more())
	}
	if bytes.Equal(text, old) {
		return nil
	}
	if err := f.mayHold(int64(len(text))); err != nil {
		return err
	}
	if err := f.Writable(); err != nil { // a rename would replace a file that its owner made read-only
		return err
	}
	return f.named(store.WriteFile(f.Path, f.access, encoding.Encode(text)))
}

// Writable returns why a regular file cannot be written, if it is there.
func (f File) Writable() error {
	if info, err := os.Stat(f.Path); err != nil || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // whoever reads it gets the reason
	}
	file, err := os.OpenFile(f.Path, os.O_WRONLY, 0)
	if err != nil {
		return &store.FileError{Path: f.Name, Err: errors.Unwrap(err)}
	}
	return file.Close()
}

func rewritten(old []byte, edit func([]byte) []byte) []byte {
	text := make([]byte, 0, len(old))
	for line := range bytes.Lines(old) {
		content := trimLine(line)
		edited := content
		if len(content) > 0 && len(line) <= store.MaxLine {
			if edited = edit(content); edited == nil {
				continue
			}
		}
		if bytes.Equal(edited, content) {
			text = append(text, line...)
		} else {
			text = append(append(text, edited...), line[len(bytes.TrimRight(line, "\r\n")):]...)
		}
	}
	return text
}

func extended(text []byte, end string, lines [][]byte) []byte {
	if len(lines) > 0 && len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, end...)
	}
	for _, line := range lines {
		text = append(append(text, line...), end...)
	}
	return text
}

func (f File) mayHold(size int64) error {
	if size > store.MaxLedger {
		return &store.FileError{Path: f.Name, Err: fmt.Errorf("%w: the limit is %d MiB", store.ErrTooLarge, store.MaxLedger>>20)}
	}
	return nil
}

// Beside returns the regular files in the same folder whose names start with prefix.
func (f File) Beside(prefix string) []File {
	if f.Err != nil {
		return nil
	}
	entries, _ := os.ReadDir(filepath.Dir(f.Path)) // what cannot be listed has nothing to offer
	var files []File
	for _, entry := range entries {
		if name := entry.Name(); entry.Type().IsRegular() && strings.HasPrefix(name, prefix) {
			files = append(files, File{
				Root: f.Root, Path: filepath.Join(filepath.Dir(f.Path), name), Name: strings.TrimSuffix(f.Name, filepath.Base(f.Name)) + name,
			})
		}
	}
	return files
}
