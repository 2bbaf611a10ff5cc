package cache

import (
	"encoding/binary"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/store"
)

// Derived is a file that keeps one value, for work that only learns as it goes which files it
// rests on. The value is good while each of those is as it was, or is still not there.
type Derived string

// Load returns the value, if it is still good. It costs one stat for each file.
func (d Derived) Load() (value string, ok bool) {
	content, err := store.ReadFile(string(d), store.MaxSource)
	if err != nil {
		return "", false
	}
	sum, body, _ := strings.Cut(string(content), "\x00")
	now, _ := witness(body, time.Time{})
	value, _, _ = strings.Cut(body, "\x00")
	return value, now == sum
}

// Save keeps a value, which holds no NUL, that was worked out from paths since began. Began is
// by the real clock. If a file may have changed during the work, nothing is kept.
func (d Derived) Save(value string, paths []string, began time.Time) {
	body := value + "\x00" + strings.Join(paths, "\x00")
	if sum, settled := witness(body, began); settled && d != "" && len(body) < store.MaxSource/2 {
		_ = store.WriteVolatile(string(d), store.Private, []byte(sum+"\x00"+body)) // the next caller works it out again
	}
}

// witness sums a value with the state of its files, so that a damaged cache fails as an old one does.
func witness(body string, began time.Time) (sum string, settled bool) {
	digest := xxhash.New()
	_, _ = digest.WriteString(body) // a hash takes every write
	_, paths, _ := strings.Cut(body, "\x00")
	settled = true
	var facts []byte
	for path := range strings.SplitSeq(paths, "\x00") {
		state := stateOf(path)
		facts = facts[:0]
		for _, fact := range [...]int64{int64(state.id), state.size, state.modified, state.changed} {
			facts = binary.LittleEndian.AppendUint64(facts, uint64(fact))
		}
		_, _ = digest.Write(facts)
		settled = settled && stoodSince(path, state, began)
	}
	return strconv.FormatUint(digest.Sum64(), 16), settled
}

// stoodSince reports whether a file last changed well before began. For one that is not there, its folder tells.
func stoodSince(path string, state fileState, began time.Time) bool {
	for ; state == (fileState{}) && filepath.IsAbs(path) && path != filepath.Dir(path); state = stateOf(path) {
		path = filepath.Dir(path)
	}
	tick := fineTick
	if state.changed%int64(time.Second) == 0 {
		tick = coarseTick
	}
	return time.Unix(0, state.changed).Add(tick).Before(began)
}

// fileState has times in nanoseconds. It is zero for a file that cannot be reached.
type fileState struct {
	id                      uint64
	size, modified, changed int64
}
