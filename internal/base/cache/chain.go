package cache

import (
	"os"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"
)

const (
	// maxTail is how many bytes every reader builds from for itself, before one keeps the result.
	maxTail = 2 << 10
	// growth is how many times larger a segment is than all after it, or it is built again with them.
	// So there are few, and each line is built from only a few times, however many follow it.
	growth = 6
	// smallSegment takes less to build again, once, than to open at every event.
	smallSegment = 16 << 10
)

// Built is how a build went.
type Built int

const (
	// Whole is worth keeping.
	Whole Built = iota
	// Partial serves this once, since a read failed that may work next time.
	Partial
	// Tangled means that the new lines change too much of what the earlier segments say. The builder is
	// called again for all the lines.
	Tangled
)

// Builder makes a segment's pages from its lines, which it gets from Scan, and from the earlier segments.
type Builder func(s *Segment, pages *Pages) Built

// Chain is an index of some logs: a list of segments that between them cover every line. An append adds
// a segment, and any other change costs the segments from there on. It is for one goroutine.
type Chain struct {
	Logs     []Log
	Segments []*Segment

	path    string
	stamp   uint64
	build   Builder
	maxTail int64
	proofs
}

// OpenChain brings the index that is kept under path up to date. With an empty path nothing is kept.
// The stamp changes with anything but the logs that would make an earlier build wrong.
// A writer opens it eagerly once it has written, which leaves readers nothing to build.
func OpenChain(path, stamp string, logs []Log, eager bool, build Builder) *Chain {
	c := &Chain{Logs: logs, path: path, stamp: xxhash.Sum64String(stamp), build: build, maxTail: maxTail}
	if eager {
		c.maxTail = 0
	}
	for c.path != "" && c.next().size() > 0 {
		s := c.next()
		if s.Path = c.slot(len(c.Segments)); !s.load() || !c.intact(s) {
			s.close()
			break
		}
		c.Segments = append(c.Segments, s)
	}
	if c.path != "" && c.next().size() > c.maxTail {
		c.keep()
	}
	if tail := c.next(); tail.size() > 0 && c.add(tail) == Tangled {
		c.drop(0)
		if c.path != "" {
			c.keep()
		}
		if tail = c.next(); tail.size() > 0 && c.add(tail) == Tangled {
			c.drop(0)
			c.add(c.next())
		}
	}
	return c
}

func (c *Chain) slot(number int) string { return c.path + "." + strconv.Itoa(number) }

// next covers all that the segments so far do not.
func (c *Chain) next() *Segment {
	s := &Segment{chain: c, earlier: slices.Clip(c.Segments), spans: make([]span, len(c.Logs))}
	for i := range c.Logs {
		var before span
		if len(c.Segments) > 0 {
			before = c.Segments[len(c.Segments)-1].spans[i]
		}
		s.spans[i] = span{from: before.to, to: c.Logs[i].size, before: before.last, last: before.last}
	}
	return s
}

func (c *Chain) add(s *Segment) Built {
	c.Segments = append(c.Segments, s)
	return s.build()
}

// nextLasting is next without what may yet change.
func (c *Chain) nextLasting() *Segment {
	s := c.next()
	for i := range s.spans {
		s.spans[i].to = c.Logs[i].lasting(s.spans[i].from)
	}
	s.Path = c.slot(len(c.Segments))
	return s
}

// keep builds the new lines into a segment on the disk, with the last few that are not much larger.
func (c *Chain) keep() {
	size, kept := c.nextLasting().size(), len(c.Segments)
	if size == 0 || kept > 0 && size <= c.maxTail {
		return
	}
	for ; kept > 0 && c.Segments[kept-1].size() < max(growth*size, smallSegment); kept-- {
		size += c.Segments[kept-1].size()
	}
	c.drop(kept)
	if c.add(c.nextLasting()) == Tangled {
		c.drop(0)
		c.add(c.nextLasting())
	}
	c.earned = true
	for later := len(c.Segments); os.Remove(c.slot(later)) == nil; later++ {
		_ = os.Remove(c.slot(later) + Beside) // it need not be there
	}
}

// Beside ends the name of the file that may be kept beside a segment's.
const Beside = "+"

func (c *Chain) drop(kept int) {
	for _, s := range c.Segments[kept:] {
		s.close()
	}
	c.Segments = slices.Clone(c.Segments[:kept])
}

// Close releases the files. It may be called twice.
func (c *Chain) Close() {
	c.saveProofs()
	c.drop(0)
	for i := range c.Logs {
		if log := &c.Logs[i]; log.file != nil {
			log.file.Close()
			log.file = nil
		}
	}
}
