package index

import (
	"iter"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/cache"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// A doc is one learning as all its lines so far have it. Docs are numbered on through the segments, and a
// segment with a new line of a learning has a new doc for it, which replaces the earlier one. A segment has:
//
//	labels   the docs by their ids, subjects and files
//	rows     a page of rows, and then a page with the places of all their lines, and so on
//	summary  how many there are, which docs they replace, and what was wrong with the lines
const rowsPerPage = 256

// A part is a segment with its summary read.
type part struct {
	*cache.Segment
	first, count, labelPages int
	// flagged is how many more rows have each flag than before the segment.
	flagged [flagCount]int
	// secrets has the number of each ledger's first line with one, or 0.
	secrets  [len(ledgers)]int
	replaced []int
	damage   []byte
	held     map[int][]byte
}

func (p *part) summary() []byte {
	page := cache.AddNumbers(cache.AddNumbers(nil, p.count, p.labelPages, len(p.replaced)), p.replaced...)
	return append(cache.AddNumbers(cache.AddNumbers(page, p.flagged[:]...), p.secrets[:]...), p.damage...)
}

func partOf(s *cache.Segment, first int) *part {
	page := s.Page(s.Count()-1, nil)
	p := &part{Segment: s, first: first, count: cache.TakeNumber(&page), labelPages: cache.TakeNumber(&page)}
	p.replaced = make([]int, cache.TakeNumber(&page))
	for _, numbers := range [...][]int{p.replaced, p.flagged[:], p.secrets[:]} {
		for i := range numbers {
			numbers[i] = cache.TakeNumber(&page)
		}
	}
	p.damage = page
	return p
}

// page reads each once.
func (p *part) page(number int) []byte {
	page, held := p.held[number]
	if !held {
		if page = p.Page(p.labelPages+number, nil); p.held == nil {
			p.held = map[int][]byte{}
		}
		p.held[number] = page
	}
	return page
}

// docs are those of some segments, and the logs that they lead to.
type docs struct {
	logs  []cache.Log
	parts []*part
	total int
	// dead are the docs that were replaced, in order.
	dead []int
}

func docsOf(logs []cache.Log, segments []*cache.Segment) docs {
	d := docs{logs: logs}
	for _, s := range segments {
		p := partOf(s, d.total)
		d.parts, d.total, d.dead = append(d.parts, p), d.total+p.count, append(d.dead, p.replaced...)
	}
	slices.Sort(d.dead)
	return d
}

// count is not 0 if any row has any of the flags.
func (d *docs) count(flags Flags) (count int) {
	for _, p := range d.parts {
		for bit, more := range p.flagged {
			if flags&(1<<bit) != 0 {
				count += more
			}
		}
	}
	return count
}

func (d *docs) partWith(doc int) (p *part, i int) {
	for _, p = range d.parts {
		if i = doc - p.first; i < p.count {
			break
		}
	}
	return p, i
}

// row gives a forgotten one for a doc that is not there, as when a ledger was changed in place under a repair.
func (d *docs) row(doc int) (r row) {
	p, i := d.partWith(doc)
	page, at := p.page(i/rowsPerPage*2), i%rowsPerPage*rowSize
	if len(page) < at+rowSize {
		return row{flags: forgotten}
	}
	r.decode(page[at:])
	return r
}

// places are those of all the lines of a doc.
func (d *docs) places(doc int) (places []record.Place) {
	p, i := d.partWith(doc)
	page := p.page(i/rowsPerPage*2 + 1)
	for range i % rowsPerPage {
		skipped := cache.TakeNumber(&page) * record.PlaceSize
		page = page[min(skipped, len(page)):]
	}
	for count := cache.TakeNumber(&page); count > 0 && len(page) >= record.PlaceSize; count, page = count-1, page[record.PlaceSize:] {
		places = append(places, record.PlaceAt(page))
	}
	return places
}

// all gives the live docs, through one small buffer, since a new process pays for each page of memory that it touches.
func (d *docs) all() iter.Seq2[int, row] {
	return func(yield func(int, row) bool) {
		var buffer []byte
		var r row
		dead := d.dead
		for _, p := range d.parts {
			if p.count > rowsPerPage && buffer == nil {
				buffer = make([]byte, rowsPerPage*rowSize)
			}
			for from := 0; from < p.count; from += rowsPerPage {
				page := p.Page(p.labelPages+from/rowsPerPage*2, buffer)
				for doc := p.first + from; len(page) >= rowSize; doc, page = doc+1, page[rowSize:] {
					if len(dead) > 0 && dead[0] == doc {
						dead = dead[1:]
					} else if r.decode(page); !yield(doc, r) {
						return
					}
				}
			}
		}
	}
}

// labelled returns the live docs with a label.
func (d *docs) labelled(key cache.Key) (found []int) {
	for _, p := range d.parts {
		for _, i := range p.Labelled(key, p.labelPages) {
			if _, dead := slices.BinarySearch(d.dead, p.first+i); !dead {
				found = append(found, p.first+i)
			}
		}
	}
	return found
}

func (d *docs) withKey(key Key) (doc int, ok bool) {
	for _, doc := range d.labelled(cache.Key(key)) {
		if d.row(doc).key == key {
			return doc, true
		}
	}
	return 0, false
}

// read fails only if the file was changed in place since it was opened.
func (d *docs) read(key Key, at record.Place) (l record.Learning, line []byte, ok bool) {
	line, _ = d.logs[at.Source].Read(int64(at.Offset), int64(at.Length))
	l, err := record.Glance(line) // nothing changes the line
	return l, line, err == nil && keyOf(l.ID, at.Source == record.UserLedger) == key
}

// fetch reads the line with a row's latest words.
func (d *docs) fetch(r row) (l record.Learning, line []byte, ok bool) { return d.read(r.key, r.Place) }
