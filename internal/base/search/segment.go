// Package search finds documents by their words. A Builder makes an immutable Segment, and an
// Index queries several as one, so a large collection takes a change by gaining a small segment.
// A segment holds hashes and counts, and none of the text.
package search

import (
	"encoding/binary"
	"errors"
	"io"
	"iter"

	"github.com/cespare/xxhash/v2"
)

// A segment is read in place, three short reads for a term:
//
//	header     the numbers of documents and of buckets, and the lengths' checksum
//	lengths    each document's number of words
//	directory  where each bucket starts, and where the last one ends
//	buckets    for each term its hash, and the place and checksum of its postings
//	postings
//
// The header and each bucket end in a seal, which covers the version and the bucket's number.
// So whatever is read, even that a term is absent, has been checked.
const (
	// version changes with the layout, and with anything that files a word under another term.
	version = 2

	headerSize     = 12 + sealSize
	sealSize       = 4
	entrySize      = 20
	termsPerBucket = 8
)

var order = binary.LittleEndian

// ErrDamaged means that a segment is not as this version wrote it, and must be built again.
var ErrDamaged = errors.New("the search index is out of date or damaged")

// term is the hash of a stem.
type term uint64

func termOf(stem string) term { return term(xxhash.Sum64String(stem)) }

// bucket keeps the order of terms, so that sorting them sorts the buckets too.
func (t term) bucket(buckets int) int { return int(uint64(t>>32) * uint64(buckets) >> 32) }

func checksum(content []byte) uint32 { return uint32(xxhash.Sum64(content)) }

// seal is for a bucket by its number, or for the header as number -1.
func seal(content []byte, number int) uint32 {
	return checksum(content) ^ uint32(number+2)*0x9e3779b1 ^ version<<24
}

// Segment is the postings of some documents, which are numbered from 0.
type Segment struct {
	content       io.ReaderAt
	size          int64
	docs, buckets int
	lengthsSum    uint32
}

// Open reads the header of what a Builder wrote. The rest is read as queries need it.
func Open(content io.ReaderAt, size int64) (*Segment, error) {
	s := &Segment{content: content, size: size}
	header, err := s.sealed(0, headerSize, -1)
	if err != nil {
		return nil, err
	}
	s.docs, s.buckets, s.lengthsSum = int(order.Uint32(header)), int(order.Uint32(header[4:])), order.Uint32(header[8:])
	return s, nil
}

// Len is the number of documents.
func (s *Segment) Len() int { return s.docs }

func (s *Segment) read(offset, length int64) ([]byte, error) {
	if length < 0 || offset+length > s.size {
		return nil, ErrDamaged
	}
	content := make([]byte, length)
	if read, _ := s.content.ReadAt(content, offset); read != len(content) {
		return nil, ErrDamaged
	}
	return content, nil
}

func (s *Segment) checked(offset, length int64, sum uint32) ([]byte, error) {
	content, err := s.read(offset, length)
	if err != nil || checksum(content) != sum {
		return nil, ErrDamaged
	}
	return content, nil
}

func (s *Segment) sealed(offset, length int64, number int) ([]byte, error) {
	content, err := s.read(offset, length)
	end := len(content) - sealSize
	if err != nil || end < 0 || seal(content[:end], number) != order.Uint32(content[end:]) {
		return nil, ErrDamaged
	}
	return content[:end], nil
}

// lengths holds two bytes for each document.
type lengths []byte

func (l lengths) of(doc int) int { return int(order.Uint16(l[2*doc:])) }

func (s *Segment) lengths() (lengths, error) {
	return s.checked(headerSize, 2*int64(s.docs), s.lengthsSum)
}

// entry is a term's place in a bucket.
type entry []byte

func (e entry) term() term { return term(order.Uint64(e)) }

func (s *Segment) bucket(number int) ([]byte, error) {
	bounds, err := s.read(headerSize+2*int64(s.docs)+4*int64(number), 8)
	if err != nil {
		return nil, err
	}
	start, end := int64(order.Uint32(bounds)), int64(order.Uint32(bounds[4:]))
	return s.sealed(start, end-start, number)
}

func (s *Segment) postingsAt(e entry) (postings, error) {
	return s.checked(int64(order.Uint32(e[8:])), int64(order.Uint32(e[12:])), order.Uint32(e[16:]))
}

func (s *Segment) postings(t term) (postings, error) {
	entries, err := s.bucket(t.bucket(s.buckets))
	for ; len(entries) >= entrySize; entries = entries[entrySize:] {
		if entry(entries).term() == t {
			return s.postingsAt(entries)
		}
	}
	return nil, err
}

// A posting says how often a term is in one document.
type posting struct{ doc, count int }

// postings are two numbers for each: the step from the document before, and the count.
type postings []byte

func (list postings) add(step, count int) postings {
	return binary.AppendUvarint(binary.AppendUvarint(list, uint64(step)), uint64(count))
}

// all ends early at a posting that no Builder of so many documents can have written.
func (list postings) all(docs int) iter.Seq[posting] {
	return func(yield func(posting) bool) {
		for rest, doc := list, uint64(0); len(rest) >= 2; {
			step, count := uint64(rest[0]), uint64(rest[1])
			if step|count < 0x80 {
				rest = rest[2:]
			} else {
				step, rest = takeNumber(rest)
				count, rest = takeNumber(rest)
			}
			if doc += step; doc >= uint64(docs) || !yield(posting{int(doc), int(count)}) {
				return
			}
		}
	}
}

func takeNumber(encoded []byte) (number uint64, rest []byte) {
	number, size := binary.Uvarint(encoded)
	if size <= 0 {
		return 0, nil
	}
	return number, encoded[size:]
}
