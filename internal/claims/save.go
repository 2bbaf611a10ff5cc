package claims

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

const unfinishedName = "cache/unfinished"

var errInterrupted = errors.New("interrupted: nothing was saved")

// Update opens the store under its lock, and saves what change did to it: all of that, or nothing.
func Update(place Place, change func(*Store) error) error {
	if _, err := place.readConfig(); err != nil {
		return err // before the lock makes a folder
	}
	unlock, err := place.lock()
	if err != nil {
		return err
	}
	defer unlock()
	if err := place.clearUnfinished(); err != nil {
		return err
	}
	s, err := Open(place)
	if err != nil {
		return err
	}
	if err := change(s); err != nil {
		return err
	}
	if err := s.refuseIgnored(); err != nil {
		return err
	}
	return s.save()
}

// put adds a record, or notes that it was changed.
func (t *table[Record]) put(r Record) {
	if _, known := t.byID[r.key()]; !known {
		t.all = append(t.all, r)
	}
	t.byID[r.key()], t.changed[r.key()] = r, true
}

// A write is one file to save. Old is nil for a new one.
type write struct {
	// file is its name in the store.
	file, path string
	old, new   []byte
}

func (s *Store) save() error {
	// Claims come last, so that a reader never meets one whose document is not there yet.
	documents, err1 := pending(s.Place, &s.documents)
	propositions, err2 := pending(s.Place, &s.propositions)
	claims, err3 := pending(s.Place, &s.claims)
	if err := errors.Join(err1, err2, err3); err != nil {
		return err
	}
	writes := slices.Concat(documents, propositions, claims)
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	finish, err := s.announce(writes)
	if err != nil {
		return err
	}
	for i, w := range writes {
		if err = errInterrupted; interrupted.Err() == nil {
			err = w.apply()
		}
		if err != nil {
			for _, done := range slices.Backward(writes[:i]) {
				err = errors.Join(err, done.undo())
			}
			break
		}
	}
	return errors.Join(err, finish())
}

// announce lists the new files of a batch until it is finished. Those of one that
// was killed are passed over by every reader, and removed by the next writer.
func (p Place) announce(writes []write) (finish func() error, err error) {
	const oneClaim = 3 // files, of which the claim's own is the last
	var listed []byte
	for _, w := range writes {
		if w.old == nil {
			listed = append(append(listed, w.file...), '\n')
		}
	}
	if len(writes) <= oneClaim {
		return func() error { return nil }, nil
	}
	list, err := p.resolve(unfinishedName)
	if err != nil {
		return nil, err
	}
	return func() error { return store.Remove(list) }, store.WriteFile(list, store.Shared, listed)
}

// unfinished returns the files that announce has listed, or nil.
func (p Place) unfinished() map[string]bool {
	listed, err := p.home.ReadText(p.name(unfinishedName), maxFolder)
	if err != nil {
		return nil
	}
	files := map[string]bool{}
	for line := range strings.Lines(listed) {
		file := strings.TrimSpace(line)
		files[file] = slices.Contains([]string{documentsFolder, propositionsFolder, claimsFolder}, path.Dir(file)) && path.Ext(file) == ".json"
	}
	return files
}

func (p Place) clearUnfinished() error {
	files := p.unfinished()
	if files == nil {
		return nil
	}
	for _, file := range append(slices.Collect(maps.Keys(files)), unfinishedName) {
		if folder, err := p.resolve(path.Dir(file)); err == nil && (files[file] || file == unfinishedName) {
			if err := store.Remove(filepath.Join(folder, path.Base(file))); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w write) apply() error {
	if w.old == nil { // nothing is at stake in a new file, and a batch has thousands
		return store.WriteVolatile(w.path, store.Shared, w.new)
	}
	return store.WriteFile(w.path, store.Shared, w.new)
}

func (w write) undo() error {
	if w.old == nil {
		return os.Remove(w.path)
	}
	return store.WriteFile(w.path, store.Shared, w.old)
}

func pending[Value any, Record interface {
	*Value
	record
}](p Place, t *table[Record]) ([]write, error) {
	var writes []write
	for _, id := range slices.Sorted(maps.Keys(t.changed)) {
		file, known := t.fileOf[id]
		if !known {
			file = id + ".json"
		}
		w, err := plan(p, path.Join(t.folder, file), t.byID[id], Record(new(Value)))
		if err != nil {
			return nil, err
		}
		if !bytes.Equal(w.old, w.new) {
			writes = append(writes, w)
		}
	}
	return writes, nil
}

// plan works out the file that holds r. Blank is an empty record of its type.
func plan(p Place, file string, r, blank record) (w write, err error) {
	w.file = file
	if w.path, err = p.resolve(file); err != nil {
		return w, err
	}
	w.old, err = store.ReadFile(w.path, maxRecord)
	switch {
	case store.Missing(err):
		w.new, err = store.MarshalFile(r)
	case err == nil:
		w.new, err = rewrite(w.old, r, blank)
	}
	if err == nil && len(w.new) > maxRecord {
		err = fmt.Errorf("%s would be over %d MiB; anchor a shorter span", p.name(file), maxRecord>>20)
	}
	return w, err
}

// rewrite changes in a file only the fields in which r differs from it. The
// others stay as they were written, with whatever we do not know of them.
func rewrite(file []byte, r, before record) ([]byte, error) {
	if err := decodeRecord(file, before); err != nil {
		return nil, err
	}
	if before.key() != r.key() {
		return nil, fmt.Errorf("the file for %s holds %s", r.key(), before.key())
	}
	text, encoding := store.Decode(file)
	var written store.Object
	was, err1 := fieldsOf(before)
	now, err2 := fieldsOf(r)
	if err := errors.Join(err1, err2, written.UnmarshalJSON(text)); err != nil {
		return nil, err
	}
	for i, field := range now {
		if kept := written.Get(field.Key); kept != nil && bytes.Equal(field.Value, was.Get(field.Key)) {
			now[i].Value = kept
		}
	}
	for _, field := range written {
		if was.Get(field.Key) == nil && now.Get(field.Key) == nil {
			now = append(now, field)
		}
	}
	merged, err := store.MarshalFile(now)
	return encoding.Encode(bytes.ReplaceAll(merged, []byte("\n"), []byte(store.LineEnd(text)))), err
}

func fieldsOf(r record) (fields store.Object, err error) {
	text, err := store.Marshal(r)
	if err != nil {
		return nil, err
	}
	err = fields.UnmarshalJSON(text)
	return fields, err
}
