package cache

import (
	"bytes"
	"io"
	"os"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// A file that has changed may have been appended to, or edited anywhere. Only reading a span
// tells which. That is far quicker than building from it, and a proof saves even that: it says
// that a file in a certain state has a certain span. Whoever appends can give one for the new state.
type proofs struct {
	kept   []byte
	loaded bool
	// earned means that there are proofs which are not kept yet.
	earned bool
	buffer []byte
}

const (
	// smallLog is as quick to read as its proofs.
	smallLog  = 8 << 10
	proofSize = 8
)

func (l *Log) proofOf(s span) []byte {
	facts := order.AppendUint64(AddNumbers(l.state.appendTo(make([]byte, 0, 64)), int(s.from), int(s.to)), s.sum)
	return order.AppendUint64(nil, xxhash.Sum64(facts))
}

func (c *Chain) proofPath() string { return c.path + ".proofs" }

// intact reports whether the logs still have the lines that a segment was built from.
func (c *Chain) intact(s *Segment) bool {
	for i, covered := range s.spans {
		if log := &c.Logs[i]; covered.size() > 0 && (log.file == nil || covered.to > log.size || !c.holds(log, covered)) {
			return false
		}
	}
	return true
}

func (c *Chain) holds(log *Log, s span) bool {
	if log.size > smallLog {
		if !c.loaded {
			c.kept, _ = store.ReadFile(c.proofPath(), store.MaxConfig) // without them the spans are read
			c.loaded = true
		}
		if bytes.Contains(c.kept, log.proofOf(s)) {
			log.settled = true // or nobody would have given the proof
			return true
		}
		c.earned = c.earned || log.settled
	}
	c.buffer = slices.Grow(c.buffer[:0], int(min(s.size(), 64<<10)))
	hash := xxhash.New()
	_, err := io.CopyBuffer(hash, log.between(s.from, s.to), c.buffer[:cap(c.buffer)])
	return err == nil && hash.Sum64() == s.sum
}

func (c *Chain) saveProofs() {
	if !c.earned {
		return
	}
	var all []byte
	for _, s := range c.Segments {
		for i, covered := range s.spans {
			if s.Path != "" && c.Logs[i].settled && covered.size() > 0 && c.Logs[i].size > smallLog {
				all = append(all, c.Logs[i].proofOf(covered)...)
			}
		}
	}
	if c.earned = false; len(all) >= proofSize {
		_ = store.WriteVolatile(c.proofPath(), store.Private, all) // the next reader reads the spans
	}
}

// Append runs write, which only appends to a log, and spares later readers the finding out. The caller holds
// the file's lock. This chain goes on answering for the log as it was.
func (c *Chain) Append(number int, write func() error) error {
	log := &c.Logs[number]
	if log.file == nil || log.size <= smallLog {
		return write()
	}
	path := log.file.Name()
	before := stateOf(path)
	if err := write(); err != nil || before != log.state {
		return err
	}
	// Another write within this tick of the clock would leave the same times. It cannot leave an earlier one.
	if os.Chtimes(path, time.Time{}, time.Unix(0, stateOf(path).modified).Add(-time.Microsecond)) == nil {
		log.state, log.settled, c.earned = stateOf(path), true, true
	}
	return nil
}
