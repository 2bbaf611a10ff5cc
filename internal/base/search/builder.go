package search

import (
	"bufio"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
)

// Field is how prominent a text is in its document.
type Field uint8

// The fields.
const (
	// Aside is often beside the point, such as how a thing was found out.
	Aside Field = iota
	Body
	// Title says what the document is about, so each of its words counts twice.
	Title
)

// Text is one part of a document.
type Text struct {
	Field Field
	Words string
}

const (
	// maxTerms bounds the memory that a text of nothing but new words can take.
	maxTerms = 1_000_000
	// termCost is about what a term takes in a Builder, apart from its postings.
	termCost = 80
)

// termList is one term's postings, as they are gathered.
type termList struct {
	postings postings
	lastDoc  int32
	count    int32 // in the document that is being read
}

// Builder gathers documents into a segment.
type Builder struct {
	lists   map[term]*termList
	lengths lengths
	held    int
	// spelled saves stemming a word twice. It has nil for a word that says nothing.
	spelled map[string]*termList
	touched []*termList
}

// NewBuilder returns one with no documents.
func NewBuilder() *Builder {
	return &Builder{lists: map[term]*termList{}, spelled: map[string]*termList{}}
}

// Len is the number of documents so far.
func (b *Builder) Len() int { return len(b.lengths) / 2 }

// Size is about how many bytes of memory the builder holds. To bound it, go on in a new segment.
func (b *Builder) Size() int { return b.held + termCost*len(b.lists) + cap(b.lengths) }

// Add takes the next document, and returns its number.
func (b *Builder) Add(texts ...Text) (doc int) {
	doc, length := b.Len(), 0
	for _, text := range texts {
		weight := 1
		if text.Field == Title {
			weight = 2
		}
		eachWord(text.Words, func(word string, _ form) {
			list := b.listFor(word)
			if list == nil {
				return
			}
			if list.count == 0 {
				b.touched = append(b.touched, list)
			}
			list.count += int32(weight)
			length += weight
		})
	}
	for _, list := range b.touched {
		b.post(list, posting{doc, int(list.count)})
		list.count = 0
	}
	b.touched, b.lengths = b.touched[:0], order.AppendUint16(b.lengths, uint16(min(length, math.MaxUint16)))
	return doc
}

func (b *Builder) post(list *termList, p posting) {
	b.held -= cap(list.postings)
	list.postings, list.lastDoc = list.postings.add(p.doc-int(list.lastDoc), p.count), int32(p.doc)
	b.held += cap(list.postings)
}

func (b *Builder) listFor(word string) *termList {
	list, known := b.spelled[word]
	if known {
		return list
	}
	if stemmed := stem(word); stemmed != "" {
		t := termOf(stemmed)
		if list = b.lists[t]; list == nil && len(b.lists) < maxTerms {
			b.lists[t] = &termList{}
			return b.lists[t] // a word that was met only once may never come again
		}
	}
	if len(b.spelled) >= 1<<15 {
		clear(b.spelled) // the words that matter are soon back
	}
	b.spelled[strings.Clone(word)] = list // or the key would keep its whole text in memory
	return list
}

// Append takes a segment's documents in their order, apart from the dead ones, which are given by
// their numbers in that segment. After an error the builder is of no use.
func (b *Builder) Append(s *Segment, dead []int) error {
	lengths, err := s.lengths()
	if err != nil {
		return err
	}
	gone, renumbered := setOf(dead, s.docs), make([]int32, s.docs)
	for doc := range s.docs {
		if !gone[doc] {
			renumbered[doc], b.lengths = int32(b.Len()), append(b.lengths, lengths[2*doc:2*doc+2]...)
		}
	}
	for number := range s.buckets {
		entries, err := s.bucket(number)
		if err != nil {
			return err
		}
		for ; len(entries) >= entrySize; entries = entries[entrySize:] {
			old, err := s.postingsAt(entries)
			if err != nil {
				return err
			}
			t := entry(entries).term()
			list := b.lists[t]
			for p := range old.all(s.docs) {
				if gone[p.doc] {
					continue
				}
				if list == nil {
					list = &termList{}
					b.lists[t] = list
				}
				b.post(list, posting{int(renumbered[p.doc]), p.count})
			}
		}
	}
	return nil
}

func setOf(members []int, size int) []bool {
	set := make([]bool, size)
	for _, member := range members {
		if member >= 0 && member < size {
			set[member] = true
		}
	}
	return set
}

// WriteTo writes the segment, without making a copy of it in memory.
func (b *Builder) WriteTo(w io.Writer) (int64, error) {
	terms := slices.Sorted(maps.Keys(b.lists))
	buckets := len(terms)/termsPerBucket + 1
	out := bufio.NewWriter(w)
	put := func(content []byte) { _, _ = out.Write(content) } // Flush reports the error

	header := order.AppendUint32(order.AppendUint32(order.AppendUint32(nil, uint32(b.Len())), uint32(buckets)), checksum(b.lengths))
	put(order.AppendUint32(header, seal(header, -1)))
	put(b.lengths)

	sizes := make([]int, buckets)
	for _, t := range terms {
		sizes[t.bucket(buckets)]++
	}
	offset := headerSize + len(b.lengths) + 4*(buckets+1)
	for _, size := range sizes {
		put(order.AppendUint32(out.AvailableBuffer(), uint32(offset)))
		offset += size*entrySize + sealSize
	}
	put(order.AppendUint32(out.AvailableBuffer(), uint32(offset)))

	rest := terms
	for number, size := range sizes {
		bucket := out.AvailableBuffer()
		for _, t := range rest[:size] {
			list := b.lists[t].postings
			bucket = order.AppendUint32(order.AppendUint64(bucket, uint64(t)), uint32(offset))
			bucket = order.AppendUint32(order.AppendUint32(bucket, uint32(len(list))), checksum(list))
			offset += len(list)
		}
		put(order.AppendUint32(bucket, seal(bucket, number)))
		rest = rest[size:]
	}
	for _, t := range terms {
		put(b.lists[t].postings)
	}
	return int64(offset), out.Flush()
}
