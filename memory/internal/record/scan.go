package record

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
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

// Add notes one more.
func (f *Faults) Add(name string, line int, cause error) {
	if f.Count++; len(f.First) < maxListed {
		f.First = append(f.First, &store.FileError{Path: name, Line: line, Err: cause})
	}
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

// Scan gives each line of r that is not blank to read, and notes those that it refuses.
func (d *Damage) Scan(name string, r io.Reader, read func(store.Line) error) {
	err := store.ScanLines(r, func(line store.Line) bool {
		if line.Number > MaxLines {
			d.Files = append(d.Files, &store.FileError{Path: name, Line: line.Number, Err: fmt.Errorf("%w: the limit is %d lines", store.ErrTooLarge, MaxLines)})
			return false
		}
		if line.TooLong {
			d.Lines.Add(name, line.Number, errTooLong)
		} else if len(trimLine(line.Text)) > 0 {
			if err := read(line); err != nil {
				d.Lines.Add(name, line.Number, err)
			}
		}
		return true
	})
	if err != nil {
		d.Files = append(d.Files, &store.FileError{Path: name, Err: err})
	}
}

func (d *Damage) scanFiles(files []File, read func(File, store.Line) error) {
	for _, file := range files {
		opened, _, err := file.Open()
		if err != nil {
			if !store.Missing(err) {
				d.Files = append(d.Files, err)
			}
			continue
		}
		d.Scan(file.Name, opened, func(line store.Line) error { return read(file, line) })
		opened.Close()
	}
}

// ReadLearnings returns one record for each id, tombstones included, in the order of their first lines.
func ReadLearnings(p project.Project) (learnings []Learning, damage Damage) {
	position := map[string]int{}
	damage.scanFiles(Files(p, LearningsFile), func(file File, line store.Line) error {
		l, err := ParseLearning(line.Text)
		if err != nil {
			return err
		}
		if l.Flaw != nil {
			damage.Fields.Add(file.Name, line.Number, l.Flaw)
		}
		if i, known := position[l.ID]; !known {
			position[l.ID], learnings = len(learnings), append(learnings, l)
		} else if l.Replaces(learnings[i]) {
			learnings[i] = l
		}
		return nil
	})
	return learnings, damage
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

var errSecret = errors.New("holds what looks like a secret")

// FirstSecret names the first line that holds what looks like a secret, or is nil.
func FirstSecret(name string, text io.Reader) (at *store.FileError) {
	_ = store.ScanLines(text, func(line store.Line) bool { // whoever parses it reports a failed read
		if secret.Contains(string(line.Text)) {
			at = &store.FileError{Path: name, Line: line.Number, Err: errSecret}
		}
		return at == nil && line.Number < MaxLines
	})
	return at
}
