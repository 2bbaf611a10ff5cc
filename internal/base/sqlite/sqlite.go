// Package sqlite scans the tables of another program's SQLite database.
//
// A real SQLite adds 5 MB to a binary that every tool call starts, and makes files beside a
// database in WAL mode even to read it. This reader takes no lock and writes nothing.
// It follows https://sqlite.org/fileformat2.html.
package sqlite

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math"
	"os"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// Magic is what every database starts with.
const Magic = "SQLite format 3\x00"

const headerSize = 100

// Why a database cannot be read.
var (
	ErrNotDatabase = errors.New("not a SQLite database")
	ErrDamaged     = errors.New("the database is damaged, or was being written to")
	ErrNoTable     = errors.New("the database has no table")
)

// DB is an open database.
type DB struct {
	path string
	file *os.File
	log  log
	// usable is pageSize without the bytes that each page reserves at its end.
	pageSize, usable int
	// pages is how many there can be in the file and its log together.
	pages int64
}

// Open opens a database, with what its write-ahead log has committed.
func Open(path string) (*DB, error) {
	file, info, err := store.Open(path, math.MaxInt64)
	if err != nil {
		return nil, err
	}
	db := &DB{path: path, file: file}
	if err := db.readHeader(info.Size()); err != nil {
		db.Close()
		return nil, &store.FileError{Path: path, Err: err}
	}
	return db, nil
}

func (db *DB) readHeader(size int64) (err error) {
	var header [headerSize]byte
	if _, err := db.file.ReadAt(header[:], 0); err != nil || string(header[:len(Magic)]) != Magic {
		return ErrNotDatabase
	}
	if db.pageSize = int(binary.BigEndian.Uint16(header[16:])); db.pageSize == 1 {
		db.pageSize = 1 << 16
	}
	if db.usable = db.pageSize - int(header[20]); db.usable < 480 {
		return ErrDamaged
	}
	if db.log, err = openLog(db.path+"-wal", db.pageSize); err != nil {
		return err
	}
	db.pages = size/int64(db.pageSize) + int64(len(db.log.frames))
	first, err := db.page(1)
	if err == nil && binary.BigEndian.Uint32(first[56:]) > 1 {
		return errors.New("the database is in UTF-16, and only UTF-8 can be read")
	}
	return err
}

// Close releases the files.
func (db *DB) Close() {
	_ = db.file.Close() // nothing was written
	_ = db.log.file.Close()
}

// page returns the usable part of a page. They are numbered from 1.
func (db *DB) page(number uint32) ([]byte, error) {
	if _, logged := db.log.frames[number]; logged {
		page, err := db.log.page(number, db.pageSize)
		return page[:min(len(page), db.usable)], err
	}
	page := make([]byte, db.usable)
	if _, err := db.file.ReadAt(page, (int64(number)-1)*int64(db.pageSize)); err != nil {
		return nil, ErrDamaged
	}
	return page, nil
}

// Rows gives a table's rows in the order of their row ids. An error ends them.
func (db *DB) Rows(table string) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		root, columns, err := db.find("table", table)
		if err == nil {
			err = db.scan(root, columns, func(row Row) bool { return yield(row, nil) })
		}
		if err != nil {
			yield(Row{}, &store.FileError{Path: db.path, Err: err})
		}
	}
}

func (db *DB) find(kind, name string) (root uint32, columns layout, err error) {
	schema := layout{names: []string{"type", "name", "tbl_name", "rootpage", "sql"}}
	err = db.scan(1, schema, func(row Row) bool {
		if row.Text("type") == kind && strings.EqualFold(row.Text("name"), name) {
			root, columns = uint32(row.Int("rootpage")), parseLayout(row.Text("sql"))
		}
		return root == 0
	})
	if err == nil && root == 0 {
		err = fmt.Errorf("%w %q", ErrNoTable, name)
	}
	return root, columns, err
}
