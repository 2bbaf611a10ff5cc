package sqlite

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// The first byte of a page in a table's b-tree.
const (
	interiorPage = 5
	leafPage     = 13
)

const (
	maxDepth = 40
	// MaxRow is the limit of one row, in bytes.
	MaxRow = 256 << 20
)

var errEnough = errors.New("the caller wants no more rows")

// walk is one pass over a table.
type walk struct {
	*DB
	columns layout
	visit   func(Row) bool
	// reads counts pages. No page is needed twice, so more than there are means a loop.
	reads int64
}

func (db *DB) scan(root uint32, columns layout, visit func(Row) bool) error {
	w := walk{DB: db, columns: columns, visit: visit}
	if err := w.tree(root, 0); !errors.Is(err, errEnough) {
		return err
	}
	return nil
}

func (w *walk) read(number uint32) ([]byte, error) {
	if w.reads++; w.reads > w.pages {
		return nil, ErrDamaged
	}
	return w.page(number)
}

// cells returns those of a page of either kind. An interior page also has a last child, and each of its cells starts with one.
func (w *walk) cells(number uint32, depth int, interior, leaf byte) (cells [][]byte, right uint32, err error) {
	page, err := w.read(number)
	if err != nil {
		return nil, 0, err
	}
	header := page
	if number == 1 {
		header = page[headerSize:]
	}
	count, pointers := int(binary.BigEndian.Uint16(header[3:])), header[8:]
	if header[0] == interior {
		right, pointers = binary.BigEndian.Uint32(pointers), pointers[4:]
	}
	if right == 0 && header[0] != leaf || depth > maxDepth || 2*count > len(pointers) {
		return nil, 0, ErrDamaged
	}
	cells = make([][]byte, count)
	for i := range cells {
		if cells[i] = page[min(len(page), int(binary.BigEndian.Uint16(pointers[2*i:]))):]; right != 0 && len(cells[i]) < 4 {
			return nil, 0, ErrDamaged
		}
	}
	return cells, right, nil
}

func (w *walk) tree(number uint32, depth int) error {
	cells, right, err := w.cells(number, depth, interiorPage, leafPage)
	for _, cell := range cells {
		if right == 0 {
			err = w.row(cell)
		} else {
			err = w.tree(binary.BigEndian.Uint32(cell), depth+1)
		}
		if err != nil {
			return err
		}
	}
	if right == 0 {
		return err
	}
	return w.tree(right, depth+1)
}

func (w *walk) row(cell []byte) error {
	size, cell := varint(cell)
	id, cell := varint(cell)
	if size > MaxRow {
		return fmt.Errorf("a row has %d bytes, and the limit is %d", size, MaxRow)
	}
	record, err := w.record(cell, int(size), w.usable-35)
	if err != nil {
		return err
	}
	row := Row{id: int64(id), layout: w.columns}
	if row.fields, err = splitRecord(record, len(w.columns.names)); err != nil {
		return err
	}
	if !w.visit(row) {
		return errEnough
	}
	return nil
}

// record joins the part of a row that is in its cell, most bytes at most, to what spilled into a chain of pages.
func (w *walk) record(cell []byte, size, most int) ([]byte, error) {
	if size <= most && size <= len(cell) {
		return cell[:size], nil
	}
	least := (w.usable-12)*32/255 - 23
	local := least + (size-least)%(w.usable-4)
	if local > most {
		local = least
	}
	if size <= most || local+4 > len(cell) {
		return nil, ErrDamaged
	}
	record, next := cell[:local:local], cell[local:]
	for len(record) < size {
		page, err := w.read(binary.BigEndian.Uint32(next))
		if err != nil {
			return nil, err
		}
		record, next = append(record, page[4:]...), page
	}
	return record[:size], nil
}

// varint cuts a number of up to nine bytes off data. What is cut short leaves nothing after it.
func varint(data []byte) (n uint64, rest []byte) {
	for i, b := range data {
		if i == 8 {
			return n<<8 | uint64(b), data[i+1:]
		}
		if n = n<<7 | uint64(b&0x7f); b < 0x80 {
			return n, data[i+1:]
		}
	}
	return n, nil
}
