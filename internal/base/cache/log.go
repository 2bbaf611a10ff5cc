package cache

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// Log is a file of lines as it was when it was opened. It stays open, so that a
// writer who replaces it moves no line under us. The zero value is an empty one.
type Log struct {
	// text is UTF-8, so that a line's offset leads back to it.
	text io.ReaderAt
	size int64

	file  *os.File
	state fileState
	// settled means that the file cannot change without its state changing.
	settled bool
}

// OpenLog takes over a file, which the Chain closes.
func OpenLog(file *os.File, info fs.FileInfo) Log {
	l := Log{text: file, size: info.Size(), file: file, state: stateOfOpen(file, info)}
	// This is the file system's time, so it is the real clock that counts and not SO_NOW.
	l.settled = time.Since(l.state.changedAt()).Abs() >= l.state.tick()
	if head, ok := l.Read(0, 4); ok && store.DetectEncoding(head).Wide() {
		raw, _ := l.Read(0, l.size) // a file that shrank is read again at the next call
		text, _ := store.Decode(raw)
		l.text, l.size = bytes.NewReader(text), int64(len(text))
	}
	return l
}

// Passing returns a Log of lines that will soon be gone. Nothing is kept of them.
func Passing(text []byte) Log { return Log{text: bytes.NewReader(text), size: int64(len(text))} }

// Size is the length of the text.
func (l *Log) Size() int64 { return l.size }

// Read fails only if the file was cut short since it was opened.
func (l *Log) Read(offset, length int64) (text []byte, ok bool) {
	if offset+length > l.size || length == 0 {
		return nil, false
	}
	text = make([]byte, length)
	read, _ := l.text.ReadAt(text, offset)
	return text, read == len(text)
}

func (l *Log) between(from, to int64) io.Reader {
	if from == to {
		return strings.NewReader("")
	}
	return io.NewSectionReader(l.text, from, to-from)
}

// lasting is where the last whole line after from ends. A line without an end may yet grow.
func (l *Log) lasting(from int64) int64 {
	if l.file == nil {
		return from
	}
	for end := l.size; end > from; end -= 4 << 10 {
		start := max(from, end-4<<10)
		block, _ := l.Read(start, end-start)
		if i := bytes.LastIndexByte(block, '\n'); i >= 0 {
			return start + int64(i) + 1
		}
	}
	return from
}
