package cache

import (
	"cmp"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// Key stands for a name. Only a hash is stored, so a cache holds none of a project's text.
type Key uint64

// KeyOf returns the key for a name.
func KeyOf(name string) Key { return Key(xxhash.Sum64String(name)) }

// Label says that a row of a segment can be found by a key.
type Label struct {
	Key Key
	Row uint32
}

const (
	labelSize     = 12
	labelsPerPage = 256
)

// page keeps the order of keys, so that sorting labels sorts their pages too.
func (k Key) page(pages int) int { return int(uint64(k>>32) * uint64(pages) >> 32) }

// AddLabels sorts labels into the first pages, and returns how many those are.
func (p *Pages) AddLabels(labels []Label) (pages int) {
	slices.SortFunc(labels, func(a, b Label) int { return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Row, b.Row)) })
	labels, pages = slices.Compact(labels), len(labels)/labelsPerPage+1
	p.Grow(len(labels) * labelSize)
	var page []byte
	for number := range pages {
		for page = page[:0]; len(labels) > 0 && labels[0].Key.page(pages) == number; labels = labels[1:] {
			page = order.AppendUint32(order.AppendUint64(page, uint64(labels[0].Key)), labels[0].Row)
		}
		p.Add(page)
	}
	return pages
}

// Labelled returns the rows with a key, given the number that AddLabels returned. It reads one page.
func (s *Segment) Labelled(key Key, pages int) (rows []int) {
	for page := s.Page(key.page(pages), nil); len(page) >= labelSize; page = page[labelSize:] {
		if Key(order.Uint64(page)) == key {
			rows = append(rows, int(order.Uint32(page[8:])))
		}
	}
	return rows
}
