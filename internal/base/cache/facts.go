package cache

import (
	"bytes"
	"encoding/binary"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// Facts is a file of sentences that were found true. Each is kept as its hash, so damage can only lose one.
type Facts struct {
	// Path is empty to keep none, and Most bounds them: the oldest go first.
	Path string
	Most int

	hashes          []byte
	loaded, learned bool
}

func hashOf(sentence string) []byte {
	return binary.LittleEndian.AppendUint64(nil, xxhash.Sum64String(sentence))
}

// Has reports whether a sentence was added.
func (f *Facts) Has(sentence string) bool {
	if !f.loaded {
		f.hashes, _ = store.ReadFile(f.Path, store.MaxConfig) // without them each is found out again
		f.loaded = true
	}
	return bytes.Contains(f.hashes, hashOf(sentence))
}

// Add notes a sentence.
func (f *Facts) Add(sentence string) {
	if !f.Has(sentence) {
		f.hashes, f.learned = slices.Concat(hashOf(sentence), f.hashes[:min(len(f.hashes), 8*(f.Most-1))]), true
	}
}

// Save writes the file, if a sentence was added.
func (f *Facts) Save() {
	if f.learned && f.Path != "" {
		_ = store.WriteVolatile(f.Path, store.Private, f.hashes) // or they are found out again
	}
	f.learned = false
}

// Version tells a file's present content from any other, for a fact about it. It is empty
// for a file that is not there, or is so new that it could change unnoticed.
func Version(path string) string {
	state := stateOf(path)
	if state == (fileState{}) || time.Since(state.changedAt()) < state.tick() {
		return ""
	}
	return string(state.appendTo(nil))
}
