package sqlite

import (
	"cmp"
	"encoding/binary"
	"errors"
	"iter"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// The first byte of a page in an index's b-tree.
const (
	interiorIndexPage = 2
	leafIndexPage     = 10
)

// Lookup gives the rows of a table that have key in the first column of an index, in
// the order of that index. It reads only the pages on the way to them. An error ends them.
func (db *DB) Lookup(table, index, key string) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		if err := db.lookUp(table, index, key, func(row Row) bool { return yield(row, nil) }); err != nil && !errors.Is(err, errEnough) {
			yield(Row{}, &store.FileError{Path: db.path, Err: err})
		}
	}
}

func (db *DB) lookUp(table, index, key string, visit func(Row) bool) error {
	root, columns, err := db.find("table", table)
	if err != nil {
		return err
	}
	indexRoot, _, err := db.find("index", index)
	if err != nil {
		return err
	}
	w := walk{DB: db}
	return w.index(indexRoot, 0, key, func(id int64) error {
		one := walk{DB: db, columns: columns, visit: visit}
		return one.seek(root, id)
	})
}

// index gives the row ids that an index has under key.
func (w *walk) index(number uint32, depth int, key string, found func(id int64) error) error {
	cells, right, err := w.cells(number, depth, interiorIndexPage, leafIndexPage)
	if err != nil {
		return err
	}
	for _, cell := range cells {
		var left uint32
		if right != 0 {
			left, cell = binary.BigEndian.Uint32(cell), cell[4:]
		}
		first, id, err := w.indexed(cell)
		if err == nil && left != 0 && first >= key {
			err = w.index(left, depth+1, key, found)
		}
		if err == nil && first == key {
			err = found(id)
		}
		if err != nil || first > key {
			return err
		}
	}
	if right == 0 {
		return nil
	}
	return w.index(right, depth+1, key, found)
}

// indexed returns the first column of an index's entry, and the row id, which is its last.
func (w *walk) indexed(cell []byte) (first string, id int64, err error) {
	const mostColumns = 16
	size, cell := varint(cell)
	record, err := w.record(cell, int(min(size, MaxRow)), (w.usable-12)*64/255-23)
	if err != nil {
		return "", 0, err
	}
	fields, err := splitRecord(record, mostColumns)
	if err != nil || len(fields) < 2 {
		return "", 0, ErrDamaged
	}
	entry := Row{layout: layout{names: []string{"first", "id"}}, fields: []field{fields[0], fields[len(fields)-1]}}
	return entry.Text("first"), entry.Int("id"), nil
}

// seek visits the one row of a table that has an id.
func (w *walk) seek(number uint32, id int64) error {
	for depth := 0; ; depth++ {
		cells, right, err := w.cells(number, depth, interiorPage, leafPage)
		if err != nil {
			return err
		}
		at, exact := slices.BinarySearchFunc(cells, id, func(cell []byte, id int64) int {
			if right != 0 {
				cell = cell[4:]
			} else {
				_, cell = varint(cell)
			}
			has, _ := varint(cell)
			return cmp.Compare(int64(has), id)
		})
		switch {
		case right == 0 && exact:
			return w.row(cells[at])
		case right == 0:
			return ErrDamaged
		case at == len(cells):
			number = right
		default:
			number = binary.BigEndian.Uint32(cells[at])
		}
	}
}
