package cache

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// A file of pages is read in place, a page at a time, and whatever is read has been checked:
//
//	pages
//	directory  where each page ends, and its checksum
//	footer     the number of pages, and the directory's checksum
const (
	entrySize = 8
	// smallFile is read whole, since that is quicker than a few reads of its parts.
	smallFile = 4 << 10
)

var order = binary.LittleEndian

func checksum(content []byte) uint32 { return uint32(xxhash.Sum64(content)) }

// Pages gathers the pages of a Segment, which are numbered from 0.
type Pages struct {
	content, directory []byte
}

// Grow makes room for so many more bytes.
func (p *Pages) Grow(size int) { p.content = slices.Grow(p.content, size) }

// Add copies the next page.
func (p *Pages) Add(page []byte) {
	p.content = append(p.content, page...)
	p.directory = order.AppendUint32(order.AppendUint32(p.directory, uint32(len(p.content))), checksum(page))
}

func (p *Pages) file() []byte {
	return order.AppendUint32(order.AppendUint32(append(p.content, p.directory...), uint32(len(p.directory)/entrySize)), checksum(p.directory))
}

// pageReader has either all of a file, or a way to read it.
type pageReader struct {
	whole     []byte
	file      io.ReaderAt
	directory []byte
}

func readerOf(p *Pages) pageReader { return pageReader{whole: p.content, directory: p.directory} }

func openPages(file io.ReaderAt, size int64) (pageReader, bool) {
	r := pageReader{file: file}
	if size <= smallFile {
		r.whole = r.read(0, size, nil)
	}
	footer := r.read(size-entrySize, entrySize, nil)
	if footer == nil {
		return r, false
	}
	length := entrySize * int64(order.Uint32(footer))
	r.directory = bytes.Clone(r.read(size-entrySize-length, length, nil))
	return r, len(r.directory) > 0 && checksum(r.directory) == order.Uint32(footer[4:])
}

func (r pageReader) count() int { return len(r.directory) / entrySize }

func (r pageReader) read(offset, length int64, buffer []byte) []byte {
	if offset < 0 {
		return nil
	}
	if r.file == nil || r.whole != nil {
		return r.whole[min(offset, int64(len(r.whole))):min(offset+length, int64(len(r.whole)))]
	}
	buffer = slices.Grow(buffer[:0], int(length))[:length]
	if read, _ := r.file.ReadAt(buffer, offset); read != len(buffer) {
		return nil
	}
	return buffer
}

func (r pageReader) page(number int, buffer []byte) (page []byte, ok bool) {
	if number >= r.count() {
		return nil, false
	}
	entry, start := r.directory[number*entrySize:], uint32(0)
	if number > 0 {
		start = order.Uint32(r.directory[(number-1)*entrySize:])
	}
	page = r.read(int64(start), int64(order.Uint32(entry)-start), buffer)
	return page, r.file == nil || checksum(page) == order.Uint32(entry[4:])
}
