package index

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/cache"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/guard"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/search"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// The words of a segment's docs are kept beside it, after its ID.
const (
	idSize = 8
	// fewWords are read whole, since a search takes three reads for each term.
	fewWords = 8 << 10
)

// wordSegments has one for each part. Anew is for when one that was kept turns out damaged.
func (m *Memory) wordSegments(anew bool) []*search.Segment {
	if m.words != nil && !anew {
		return m.words
	}
	m.words = make([]*search.Segment, len(m.parts))
	for i, p := range m.parts {
		if !anew && p.Path != "" {
			m.words[i] = m.keptWords(p)
		}
		if m.words[i] == nil {
			m.words[i] = m.buildWords(p)
		}
	}
	return m.words
}

func (m *Memory) keptWords(p *part) *search.Segment {
	file, info, err := store.Open(p.Path+cache.Beside, math.MaxUint32)
	if err != nil {
		return nil
	}
	var content io.ReaderAt = file
	head := make([]byte, idSize)
	if info.Size() <= fewWords {
		head = make([]byte, max(idSize, info.Size()))
		content = bytes.NewReader(head)
	}
	if read, _ := file.ReadAt(head, 0); read == len(head) && binary.LittleEndian.Uint64(head) == p.ID {
		if words, err := search.Open(io.NewSectionReader(content, idSize, info.Size()-idSize), info.Size()-idSize); err == nil && words.Len() == p.count {
			m.opened = append(m.opened, file)
			return words
		}
	}
	file.Close()
	return nil
}

// buildWords reads the next docs on one core while it files the last ones on another.
func (m *Memory) buildWords(p *part) *search.Segment {
	builder, whole := search.NewBuilder(), true
	var read, reading [][]search.Text
	for doc, end := p.first, p.first+p.count; doc < end || len(read) > 0; read, reading = reading, read[:0] {
		guard.Together(1+ifTrue(doc < end && len(read) > 0), func(worker int) {
			if worker == 0 && len(read) > 0 {
				for _, texts := range read {
					builder.Add(texts...)
				}
				return
			}
			for size := 0; doc < end && size < batchBytes; doc++ {
				texts, ok := m.allTexts(doc)
				reading, size = append(reading, texts), size+int(m.row(doc).Length)
				if whole = whole && ok; len(p.held) > 2 {
					clear(p.held)
				}
			}
		})
	}
	content := bytes.NewBuffer(binary.LittleEndian.AppendUint64(make([]byte, 0, builder.Size()), p.ID))
	size, _ := builder.WriteTo(content) // a buffer takes every write
	if whole && p.Path != "" {
		_ = store.WriteVolatile(p.Path+cache.Beside, store.Private, content.Bytes()) // the next search builds it again
	}
	words, _ := search.Open(bytes.NewReader(content.Bytes()[idSize:]), size)
	return words
}

// allTexts has each wording that is true of some checkout.
func (m *Memory) allTexts(doc int) (texts []search.Text, ok bool) {
	r := m.row(doc)
	if r.is(gone) {
		return nil, true
	}
	if !r.is(composite) {
		l, _, ok := m.fetch(r)
		return textsOf(l), ok
	}
	k := m.known(doc)
	if k == nil {
		return nil, false
	}
	for i, text := range k.Texts {
		if !slices.ContainsFunc(k.Texts[:i], func(other record.Copy) bool { return other.Words == text.Words }) {
			l, _ := record.ParseLearning(k.Line(text))
			texts = append(texts, textsOf(l)...)
		}
	}
	return texts, true
}
