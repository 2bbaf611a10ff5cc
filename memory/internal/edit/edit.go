// Package edit changes a project's learnings: it adds, confirms, retires, forgets, archives
// and shares them. Each change is made under the ledger's lock, and is on the disk when it returns.
package edit

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

const (
	// lockWait is long, since each of many writers that came at once waits for the disk.
	lockWait = 30 * time.Second
	// otherLockWait is short, since the holder of a second lock may be waiting for our first.
	otherLockWait = 2 * time.Second
)

// Writer changes the learnings of one project.
type Writer struct {
	project project.Project
	env     *project.Env
}

// NewWriter touches no disk.
func NewWriter(p project.Project, env *project.Env) Writer { return Writer{p, env} }

// Outcome is a learning as it stands after a change.
type Outcome struct {
	ID         string          `json:"id"`
	Action     string          `json:"action"`
	Subject    string          `json:"subject,omitempty"`
	Confidence float64         `json:"confidence"`
	Anchors    []anchor.Anchor `json:"anchors,omitempty"`
	// Notes tell the writer what they may not expect.
	Notes []string `json:"notes,omitempty"`
}

// An edit is one locked look at the learnings, and the change that follows from it.
type edit struct {
	Writer
	target    record.File
	learnings []record.Learning
	checker   *anchor.Checker
	notes     []string
}

func (w Writer) edit(target record.File, change func(*edit) error) (notes []string, err error) {
	unlock, err := target.Lock(w.project, record.LearningsFile, lockWait)
	if err != nil {
		return nil, unwritable(err)
	}
	defer unlock()
	e := &edit{Writer: w, target: target, checker: anchor.NewChecker(w.project)}
	var damage record.Damage
	if e.learnings, damage = record.ReadLearnings(w.project); len(damage.Files) > 0 {
		return nil, &term.Problem{What: damage.Files[0].Error(), Next: "nothing was changed; repair the file, or move it away", Err: damage.Files[0]}
	}
	if damage.Lines.Count > 0 {
		e.note("%s could not be read, the first at %v", term.Count(damage.Lines.Count, "line"), damage.Lines.First[0])
	}
	for _, torn := range target.Beside(".learnings") { // what a killed writer left
		if strings.HasSuffix(torn.Path, ".tmp") {
			_ = os.Remove(torn.Path) // it is hidden from git, and the next writer tries again
		}
	}
	if err := change(e); err != nil {
		return nil, unwritable(err)
	}
	e.guardUnshared()
	return e.notes, nil
}

// change runs an edit of one learning in the ledger that the project writes to.
func (w Writer) change(apply func(*edit) (Outcome, error)) (Outcome, error) {
	var outcome Outcome
	notes, err := w.edit(record.Target(w.project, record.LearningsFile), func(e *edit) (err error) {
		outcome, err = apply(e)
		return err
	})
	outcome.Notes = notes
	return outcome, err
}

func (e *edit) note(format string, args ...any) {
	e.notes = append(e.notes, fmt.Sprintf(format, args...))
}

// unwritable gives an error from the disk its next step.
func unwritable(err error) error {
	_, explained := errors.AsType[*term.Problem](err)
	switch {
	case explained:
		return err
	case errors.Is(err, store.ErrBusy):
		return &term.Problem{What: err.Error(), Next: "try again once that process is done", Err: err}
	case errors.Is(err, store.ErrTooLarge):
		return &term.Problem{What: err.Error(), Next: "archive what has expired with: " + self.Name + " memory sweep", Err: err}
	}
	return &term.Problem{What: "cannot write " + err.Error(), Next: "see that the disk has room, and that " + record.Folder + " is a folder that you can write to", Err: err}
}

func (e *edit) find(prefix string) (record.Learning, error) {
	_, found, err := record.Find(slices.All(e.learnings), prefix)
	return found, err
}

// recordOf returns the line that a learning was read from, to be changed.
func (e *edit) recordOf(l record.Learning) (*amended, error) {
	var found []byte
	for _, file := range record.Files(e.project, record.LearningsFile) {
		err := file.Lines(func(line []byte) {
			if copied, err := record.ParseLearning(line); err == nil && copied.ID == l.ID && copied.Replaces(l) {
				found = append(found[:0], line...)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return parseRecord(l, found)
}

// save stamps records and puts each in the place of the first copy of its id, or at the end.
func (e *edit) save(records ...*amended) error {
	lines, pending := map[string][]byte{}, map[string]bool{}
	for _, r := range records {
		line, err := r.stamped(e.env.Now)
		if err != nil {
			return err
		}
		lines[r.id], pending[r.id] = line, true
	}
	if len(records) == 1 && records[0].isNew {
		if err := e.target.Append(lines[records[0].id]); err != nil {
			return err
		}
		return e.target.Sync()
	}
	return e.target.Rewrite(func(line []byte) []byte {
		l, err := record.ParseLearning(line)
		switch {
		case err != nil || lines[l.ID] == nil:
			return line
		case !pending[l.ID]:
			return nil
		}
		delete(pending, l.ID)
		return lines[l.ID]
	}, func() (more [][]byte) {
		for _, r := range records {
			if pending[r.id] {
				more = append(more, lines[r.id])
			}
		}
		return more
	})
}
