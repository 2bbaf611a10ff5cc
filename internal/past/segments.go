package past

import (
	"bytes"
	"maps"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/search"
)

const (
	// A segment under smallSegment takes in new sessions. A larger one is left alone, so that a live session costs a search little.
	smallSegment = 128 << 10
	// largestBuilder bounds the memory of a first build.
	largestBuilder = 16 << 20
)

// A segment holds the words of some sessions. Its documents are by number, with nil for one that no longer counts.
type segment struct {
	*search.Segment
	name string
	size int64
	docs []*entry
}

func (s segment) dead() (docs []int) {
	for doc, e := range s.docs {
		if e == nil {
			docs = append(docs, doc)
		}
	}
	return docs
}

// segments opens those that hold the entries.
func (x *index) segments(entries []*entry) ([]segment, error) {
	byName := map[string]segment{}
	for _, e := range entries {
		if e.segment == "" {
			continue
		}
		s, opened := byName[e.segment]
		if !opened {
			content, size, err := x.open(e.segment)
			if err != nil {
				return nil, err
			}
			if s.Segment, err = search.Open(content, size); err != nil {
				return nil, errDamaged
			}
			s.name, s.size, s.docs = e.segment, size, make([]*entry, s.Len())
			byName[e.segment] = s
		}
		if e.doc < 0 || e.doc >= int64(len(s.docs)) {
			return nil, errDamaged
		}
		s.docs[e.doc] = e
	}
	return slices.Collect(maps.Values(byName)), nil
}

// A rewrite makes new segments, from new sessions and from the segments that are worth replacing.
type rewrite struct {
	x *index
	// purged are the segments with words that must not stay.
	purged  map[string]bool
	builder *search.Builder
	docs    []*entry
}

func newRewrite(x *index) *rewrite {
	return &rewrite{x: x, purged: map[string]bool{}, builder: search.NewBuilder()}
}

func (w *rewrite) purge(e *entry) {
	if e.textSum != 0 {
		w.purged[e.segment] = true
	}
}

func (w *rewrite) begin() error {
	segments, err := w.x.segments(w.x.entries)
	for _, s := range segments {
		dead := s.dead()
		if s.size >= smallSegment && !w.purged[s.name] && 2*len(dead) <= len(s.docs) {
			continue
		}
		if w.builder.Append(s.Segment, dead) != nil {
			return errDamaged
		}
		w.took(slices.DeleteFunc(s.docs, func(e *entry) bool { return e == nil })...)
	}
	return err
}

func (w *rewrite) add(r *reading) {
	if r.opening == "" {
		return
	}
	texts := []search.Text{{Field: search.Title, Words: r.Title}}
	for _, t := range r.turns {
		texts = append(texts, search.Text{Field: search.Body, Words: t.text})
	}
	w.builder.Add(texts...)
	w.took(r.entry)
}

func (w *rewrite) took(entries ...*entry) {
	if w.docs = append(w.docs, entries...); w.builder.Size() > largestBuilder {
		w.flush()
	}
}

func (w *rewrite) flush() {
	if len(w.docs) == 0 {
		return
	}
	var content bytes.Buffer
	_, _ = w.builder.WriteTo(&content) // a buffer takes every write
	// Two segments can have the same words, but not the same sessions.
	name := "words-" + strconv.FormatUint(xxhash.Sum64(content.Bytes())^xxhash.Sum64String(w.docs[0].textFile()), 16)
	w.x.write(name, content.Bytes())
	for doc, e := range w.docs {
		e.segment, e.doc = name, int64(doc)
	}
	w.builder, w.docs = search.NewBuilder(), nil
}
