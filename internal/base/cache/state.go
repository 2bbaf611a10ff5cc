package cache

import (
	"encoding/binary"
	"time"
)

// A file system's clock moves in ticks, and two writes within one leave the same times.
// These are well above a tick, where times have fractions of a second and where they do not.
const (
	fineTick   = 25 * time.Millisecond
	coarseTick = 2100 * time.Millisecond
)

// fileState tells one version of a file from another. It is zero for a file that cannot be reached.
// No program can set changed, so a rewrite that keeps the size and modified is noticed too.
type fileState struct {
	id                uint64
	size              int64
	modified, changed int64 // in nanoseconds
}

func (s fileState) appendTo(facts []byte) []byte {
	for _, fact := range [...]uint64{s.id, uint64(s.size), uint64(s.modified), uint64(s.changed)} {
		facts = binary.LittleEndian.AppendUint64(facts, fact)
	}
	return facts
}

func (s fileState) changedAt() time.Time { return time.Unix(0, s.changed) }

func (s fileState) tick() time.Duration {
	if s.changed%int64(time.Second) == 0 {
		return coarseTick
	}
	return fineTick
}
