package imports

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/sqlite"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// A record is a JSON object or a row of a table. It gives a field as text, and a list or an object as JSON.
type record func(field string) string

func recordOf(object store.Value) record {
	fields := map[string]store.Value{}
	for key, value := range object.Members() {
		fields[strings.ToLower(strings.TrimSpace(key))] = value
	}
	return func(field string) string { return textOf(fields[field]) }
}

func textOf(value store.Value) string {
	switch {
	case value.IsString():
		return strings.TrimSpace(value.Text())
	case value == "null":
		return ""
	}
	return string(value)
}

// word is a field that holds one of a few words.
func (r record) word(field string) string { return strings.ToLower(r(field)) }

func (r record) value(field string) store.Value {
	value, _ := store.ParseValue([]byte(r(field)))
	return value
}

// list reads a JSON list of texts, and any other text as a list of one.
func (r record) list(field string) (texts []string) {
	if value := r.value(field); value.IsArray() {
		for item := range value.Items() {
			texts = append(texts, textOf(item))
		}
	} else {
		texts = []string{r(field)}
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// date reads the first of the fields that is set: a time, or a count of milliseconds.
func (r *reader) date(line int, from record, fields ...string) time.Time {
	for _, field := range fields {
		text := from(field)
		if t, ok := store.ParseTime(text); ok {
			return t
		}
		if ms, err := strconv.ParseFloat(text, 64); err == nil && ms > 1e11 && ms < 1e14 {
			return time.UnixMilli(int64(ms))
		}
		if text != "" {
			r.fault(line, "%s is not a date such as 2026-01-31, so the file's own is used", field)
			break
		}
	}
	return time.Time{}
}

// maxFaults is how much of a file may be unreadable before it is taken for some other kind of file.
const maxFaults = 1000

// lines visits the objects in a JSON Lines file, or in a file that is one JSON value.
func (r *reader) lines(path string, visit func(line int, object store.Value)) {
	text, ok := r.text(path, store.MaxLedger)
	if !ok {
		return
	}
	lines := store.Lines(text)
	if _, whole := store.ParseValue([]byte(text)); whole {
		lines = slices.Values([]string{text})
	}
	number, before := 0, len(r.Faults)
	for line := range lines {
		number++
		// Both sides of a merge conflict are read.
		if line = strings.TrimSpace(line); line == "" || strings.ContainsAny(line[:1], "#<=>|") {
			continue
		}
		value, _ := store.ParseValue([]byte(line))
		for object := range value.Items() {
			switch {
			case len(r.Faults)-before >= maxFaults:
				r.ok(&store.FileError{Path: path, Line: number, Err: fmt.Errorf("not read from here on, after %d entries that could not be", maxFaults)})
				return
			case object.IsObject():
				visit(number, object)
			default:
				r.fault(number, "not a JSON object")
			}
		}
	}
}

// tables is a tool's SQLite database, or its export: a JSON object with a list for each table.
type tables struct {
	*reader
	db     *sqlite.DB
	export store.Value
}

func (r *reader) tables(path string, read func(tables)) {
	target, ok := r.open(path)
	if !ok {
		return
	}
	db, err := sqlite.Open(target)
	if err == nil {
		defer db.Close()
		read(tables{reader: r, db: db})
		return
	}
	if !errors.Is(err, sqlite.ErrNotDatabase) {
		r.ok(err)
	} else if export, err := store.ReadValue(target, store.MaxLedger); r.ok(err) {
		read(tables{reader: r, export: export})
	}
}

// each visits a table's records, and returns why it could not.
func (t tables) each(table string, visit func(record)) error {
	if t.db != nil {
		for row, err := range t.db.Rows(table) {
			if err != nil {
				return err
			}
			visit(func(column string) string { return strings.TrimSpace(row.Text(column)) })
		}
		return nil
	}
	for key, rows := range t.export.Members() {
		if strings.EqualFold(key, table) {
			for row := range rows.Items() {
				if row.IsObject() {
					visit(recordOf(row))
				}
			}
			return nil
		}
	}
	return &store.FileError{Path: t.file, Err: fmt.Errorf("not an export of %s: it has no %q", t.source.Title, table)}
}

// observations visits that table, where a record without any of these fields shows that the file is another tool's.
func (t tables) observations(fields []string, visit func(record)) {
	foreign, own := 0, 0
	err := t.each("observations", func(row record) {
		if !slices.ContainsFunc(fields, func(field string) bool { return row(field) != "" }) {
			foreign++
			t.skip("without text")
			return
		}
		own++
		visit(row)
	})
	if err == nil && foreign > 0 && own == 0 {
		err = &store.FileError{Path: t.file, Err: fmt.Errorf("not from %s: no observation has a %q", t.source.Title, fields[0])}
	}
	t.ok(err)
}
