package cache

import (
	"encoding/binary"
	"io/fs"
	"os"
	"time"

	"github.com/cespare/xxhash/v2"
)

// A file system's clock moves in ticks, and two writes within one leave the same times.
// These are well above a tick, where times have fractions of a second and where they do not.
const (
	fineTick   = 25 * time.Millisecond
	coarseTick = 2100 * time.Millisecond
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

// WithFile adds an open file, before it is read. The time of its last change is the
// one that no program can set, so a rewrite that keeps size and mtime is noticed too.
func (s Stamp) WithFile(file *os.File, info fs.FileInfo) Stamp {
	id, changed := identify(file, info)
	var facts []byte
	for _, fact := range [...]uint64{id, uint64(info.Size()), uint64(info.ModTime().UnixNano()), uint64(changed.UnixNano())} {
		facts = binary.LittleEndian.AppendUint64(facts, fact)
	}
	tick := fineTick
	if changed.Nanosecond() == 0 {
		tick = coarseTick
	}
	// This is the file system's time, so it is the real clock that counts and not SO_NOW.
	s.unsettled = s.unsettled || time.Since(changed).Abs() < tick
	return s.With(string(facts))
}
