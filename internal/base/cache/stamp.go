package cache

import (
	"encoding/binary"
	"io/fs"
	"os"
	"time"

	"github.com/cespare/xxhash/v2"
)

// Stamp identifies all that a cache's values depend on.
type Stamp struct {
	sum uint64
	// unsettled means that a file could still change without its times changing.
	unsettled bool
}

// With adds a name or a version.
func (s Stamp) With(text string) Stamp {
	s.sum = xxhash.Sum64(append(binary.LittleEndian.AppendUint64(nil, s.sum), text...))
	return s
}

// WithFile adds an open file, before it is read.
func (s Stamp) WithFile(file *os.File, info fs.FileInfo) Stamp {
	state := stateOfOpen(file, info)
	// This is the file system's time, so it is the real clock that counts and not SO_NOW.
	s.unsettled = s.unsettled || time.Since(state.changedAt()).Abs() < state.tick()
	return s.With(string(state.appendTo(nil)))
}
