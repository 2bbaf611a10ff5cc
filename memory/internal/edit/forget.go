package edit

import (
	"bytes"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// Forget removes a learning's text from the ledger, the archive and their backups.
// It leaves a tombstone, so that no merge brings the learning back.
func (w Writer) Forget(id string) (Outcome, error) {
	if !w.hasAny(record.LearningsFile) && !w.hasAny(archiveFile) {
		return Outcome{}, record.UnknownID(id)
	}
	return w.change(func(e *edit) (Outcome, error) {
		l, err := e.findAnywhere(id)
		if err != nil {
			return Outcome{}, err
		}
		tombstone := &amended{id: l.ID, revised: l.Revised}
		tombstone.set("id", l.ID)
		tombstone.setConfidence(0)
		if err := e.save(tombstone); err != nil {
			return Outcome{}, err
		}
		for _, file := range record.Files(e.project, record.LearningsFile) {
			if err := e.inCheckout(file, func() error { return e.purge(file, l.ID) }); err != nil {
				return Outcome{}, &term.Problem{
					What: "the learning is no longer shown, but a copy of its text remains: " + err.Error(),
					Next: "forget it once more from where that file can be written", Err: err,
				}
			}
		}
		if shared(e.project, e.target) {
			e.note("commits that hold the text still do; if it was a secret, replace that secret")
		}
		return Outcome{ID: l.ID, Action: "forgotten"}, nil
	})
}

// findAnywhere also finds a learning whose text is only in the archive or in a copy.
func (e *edit) findAnywhere(prefix string) (record.Learning, error) {
	found, err := e.find(prefix)
	if !errors.Is(err, record.ErrUnknownID) {
		return found, err
	}
	byID := map[string]record.Learning{}
	for _, file := range record.Files(e.project, record.LearningsFile) {
		for _, holder := range e.holders(file) {
			err := holder.Lines(func(line []byte) {
				if l, err := record.ParseLearning(line); err == nil && !l.Forgotten() {
					byID[l.ID] = l
				}
			})
			if err != nil {
				return found, err
			}
		}
	}
	_, found, err = record.Find(maps.All(byID), prefix)
	return found, err
}

// holders are the files of one checkout that can hold a learning's text.
func (e *edit) holders(learnings record.File) []record.File {
	archive := learnings.Sibling(e.project, archiveFile)
	holders := []record.File{learnings, archive}
	for _, file := range archive.Beside("learnings") {
		if file.Path != learnings.Path && file.Path != archive.Path && !strings.HasSuffix(file.Path, ".lock") {
			holders = append(holders, file)
		}
	}
	return holders
}

// inCheckout runs change under the lock of a ledger, which may be another checkout's.
// Where that cannot be locked it cannot be written either, and change fails only if it has to write.
func (e *edit) inCheckout(file record.File, change func() error) error {
	if _, err := os.Stat(file.Sibling(e.project, record.Folder).Path); store.Missing(err) {
		return nil
	}
	if file.Path != e.target.Path {
		unlock, err := file.Lock(e.project, record.LearningsFile, otherLockWait)
		if err == nil {
			defer unlock()
		} else if errors.Is(err, store.ErrBusy) {
			return err
		}
	}
	return change()
}

// purge also removes a damaged line that names the id.
func (e *edit) purge(learnings record.File, id string) error {
	quoted, err := store.Marshal(id)
	if err != nil {
		return err
	}
	for _, file := range e.holders(learnings) {
		err = errors.Join(err, file.Rewrite(func(line []byte) []byte {
			l, err := record.ParseLearning(line)
			if err == nil && l.ID == id && !l.Forgotten() || err != nil && damagedCopy(line, quoted) {
				return nil
			}
			return line
		}, nil))
	}
	return err
}

// damagedCopy leaves alone a line where two records were run together, since one is another's.
func damagedCopy(line, quotedID []byte) bool {
	_, rest, _ := bytes.Cut(line, []byte(`"id":`))
	return bytes.HasPrefix(line, []byte("{")) && bytes.HasPrefix(bytes.TrimSpace(rest), quotedID) && !bytes.Contains(rest, []byte(`"id":`))
}

// hasAny reports whether there is a file to look into, so that a mistyped id creates nothing.
func (w Writer) hasAny(rel string) bool {
	return slices.ContainsFunc(record.Files(w.project, rel), func(file record.File) bool {
		_, err := os.Lstat(file.Path)
		return file.Err != nil || !store.Missing(err)
	})
}
