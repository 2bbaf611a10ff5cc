package cache

import (
	"io"
	"math"
	"os"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// A span is the whole lines of one log that a segment covers.
type span struct {
	from, to int64
	// before and last are the numbers of the line before the span, and of its last.
	before, last int
	sum          uint64
}

func (s span) size() int64 { return s.to - s.from }

// Segment is what was built from a span of each log, given the segments before it.
type Segment struct {
	// ID changes with the content of this and of any earlier span.
	ID uint64
	// Path is where the segment is kept, or empty. What is built from it later can be kept beside it.
	Path string

	chain   *Chain
	earlier []*Segment
	spans   []span
	file    *os.File
	pages   pageReader
}

// Earlier are the segments before this one.
func (s *Segment) Earlier() []*Segment { return s.earlier }

// Size is how many bytes of a log the segment covers.
func (s *Segment) Size(log int) int64 { return s.spans[log].size() }

// Scan gives a builder the lines that the segment covers of one log, numbered and placed as in the whole log.
func (s *Segment) Scan(log int, visit func(store.Line) bool) error {
	covered := &s.spans[log]
	if covered.size() == 0 {
		return nil
	}
	// The sum is of the very bytes that were built from, so it holds even if the file is being changed.
	hash := xxhash.New()
	text := io.TeeReader(s.chain.Logs[log].between(covered.from, covered.to), hash)
	lines, shift := text, covered.from
	if covered.from > 0 {
		const mark = "\ufeff" // so that no line in the middle is taken for the start of UTF-16
		lines, shift = io.MultiReader(strings.NewReader(mark), text), shift-int64(len(mark))
	}
	err := store.ScanLines(lines, func(line store.Line) bool {
		line.Number, line.Offset = line.Number+covered.before, line.Offset+shift
		covered.last = line.Number
		return visit(line)
	})
	if err == nil {
		_, err = io.Copy(io.Discard, text)
	}
	covered.sum = hash.Sum64()
	return err
}

// Count is the number of pages.
func (s *Segment) Count() int { return s.pages.count() - 1 } // the last is our own

// Page returns a page, which must not be changed. It may use the buffer.
func (s *Segment) Page(number int, buffer []byte) []byte {
	page, ok := s.pages.page(number, buffer)
	if !ok {
		s.build()
		page, _ = s.pages.page(number, buffer)
	}
	return page
}

// build gives the same pages each time, so that a damaged segment can be replaced in the middle of a query.
func (s *Segment) build() Built {
	s.close() // Windows does not replace a file that is open
	var pages Pages
	built := s.chain.build(s, &pages)
	header := s.header()
	pages.Add(header)
	s.ID, s.pages = xxhash.Sum64(header), readerOf(&pages)
	if s.Path != "" && (built != Whole || store.WriteVolatile(s.Path, store.Private, pages.file()) != nil) {
		s.Path = "" // the next caller builds it again
	}
	return built
}

func (s *Segment) parent() uint64 {
	if len(s.earlier) == 0 {
		return s.chain.stamp
	}
	return s.earlier[len(s.earlier)-1].ID
}

func (s *Segment) header() []byte {
	header := order.AppendUint64(make([]byte, 0, 128), s.parent())
	for _, covered := range s.spans {
		header = order.AppendUint64(AddNumbers(header, int(covered.to), covered.last), covered.sum)
	}
	return header
}

// load reports whether the file follows the earlier segments.
func (s *Segment) load() bool {
	file, info, err := store.Open(s.Path, math.MaxUint32)
	if err != nil {
		return false
	}
	s.file = file
	var ok bool
	if s.pages, ok = openPages(file, info.Size()); !ok {
		return false
	}
	header, ok := s.pages.page(s.Count(), nil)
	if !ok || len(header) < 8 || order.Uint64(header) != s.parent() {
		return false
	}
	s.ID, header = xxhash.Sum64(header), header[8:]
	for i := range s.spans {
		s.spans[i].to, s.spans[i].last = int64(TakeNumber(&header)), TakeNumber(&header)
		s.spans[i].sum, header = order.Uint64(header), header[8:]
	}
	return true
}

func (s *Segment) size() (size int64) {
	for _, covered := range s.spans {
		size += covered.size()
	}
	return size
}

func (s *Segment) close() {
	if s.file != nil {
		s.file.Close()
		s.file = nil
	}
}
