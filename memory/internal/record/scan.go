package record

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/cache"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

const (
	// MaxLines bounds what a file of nothing but short or bad lines can cost.
	MaxLines  = 500_000
	maxListed = 20
)

// Faults are places with one kind of trouble: how many, and the first few.
type Faults struct {
	Count int
	First []*store.FileError
}

func (f *Faults) add(name string, line int, cause error) {
	if f.Count++; len(f.First) < maxListed || cmp.Or(cmp.Compare(name, f.First[maxListed-1].Path), line-f.First[maxListed-1].Line) < 0 {
		f.First = append(f.First, &store.FileError{Path: name, Line: line, Err: cause})
		f.sort()
	}
}

// sort makes the first few the same in whatever order the lines were read.
func (f *Faults) sort() {
	slices.SortFunc(f.First, func(a, b *store.FileError) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line) })
	f.First = f.First[:min(len(f.First), maxListed)]
}

// Damage is what could not be read of a ledger, which is never the same as its being empty.
type Damage struct {
	// Files were not read, or not to their end.
	Files []error
	// Lines are no records, and were skipped.
	Lines Faults
	// Fields were not as they should be, in records that were read.
	Fields Faults
}

// Scanner is a way to go through lines, as store.ScanLines is.
type Scanner func(visit func(store.Line) bool) error

// Scan gives each line that is not blank to read, and notes in d those that it refuses.
func Scan(d *Damage, name string, scan Scanner, read func(store.Line) error) {
	err := scan(func(line store.Line) bool {
		switch {
		case line.Number == MaxLines+1:
			d.Files = append(d.Files, &store.FileError{Path: name, Line: line.Number, Err: fmt.Errorf("%w: the limit is %d lines", store.ErrTooLarge, MaxLines)})
		case line.Number > MaxLines:
		case line.TooLong:
			d.Lines.add(name, line.Number, errTooLong)
		case len(trimLine(line.Text)) > 0:
			if err := read(line); err != nil {
				d.Lines.add(name, line.Number, err)
			}
		}
		return line.Number <= MaxLines
	})
	if err != nil {
		d.Files = append(d.Files, &store.FileError{Path: name, Err: err})
	}
}

// Built says whether what was built with this damage is worth keeping. A read that failed may work next time, but a limit would be met again.
func Built(d Damage) cache.Built {
	if slices.ContainsFunc(d.Files, func(err error) bool { return !errors.Is(err, store.ErrTooLarge) }) {
		return cache.Partial
	}
	return cache.Whole
}

// Lost reports whether there may be records that were not read.
func (d *Damage) Lost() bool { return len(d.Files) > 0 || d.Lines.Count > 0 }

// All lists the damage for a person, and counts what is not listed.
func (d *Damage) All() []error {
	all := slices.Clone(d.Files)
	for _, faults := range []Faults{d.Lines, d.Fields} {
		for _, fault := range faults.First {
			all = append(all, fault)
		}
		if rest := faults.Count - len(faults.First); rest > 0 {
			all = append(all, fmt.Errorf("and %d more such lines", rest))
		}
	}
	return all
}

// NoteSkipped notes a line that is no record.
func NoteSkipped(d *Damage, name string, line int, cause error) { d.Lines.add(name, line, cause) }

// NoteFlaw notes a field that is not as it should be.
func NoteFlaw(d *Damage, name string, line int, flaw error) { d.Fields.add(name, line, flaw) }

// EncodeDamage is for an index, so that what reading found wrong is told at every start.
func EncodeDamage(encoded []byte, d Damage) []byte {
	var files Faults
	for _, err := range d.Files {
		if failed, ok := errors.AsType[*store.FileError](err); ok {
			files.add(failed.Path, failed.Line, failed.Err)
		}
	}
	for _, faults := range []Faults{files, d.Lines, d.Fields} {
		encoded = cache.AddNumbers(encoded, faults.Count, len(faults.First))
		for _, fault := range faults.First {
			encoded = cache.AddText(cache.AddText(cache.AddNumbers(encoded, fault.Line), fault.Path), fault.Err.Error())
		}
	}
	return encoded
}

// TakeDamage adds to d what EncodeDamage wrote.
func TakeDamage(d *Damage, encoded *[]byte) {
	var files Faults
	for _, faults := range []*Faults{&files, &d.Lines, &d.Fields} {
		faults.Count += cache.TakeNumber(encoded)
		for range cache.TakeNumber(encoded) {
			line, path, cause := cache.TakeNumber(encoded), cache.TakeText(encoded), cache.TakeText(encoded)
			faults.First = append(faults.First, &store.FileError{Path: path, Line: line, Err: errors.New(cause)})
		}
		faults.sort()
	}
	for _, failed := range files.First {
		d.Files = append(d.Files, failed)
	}
}
