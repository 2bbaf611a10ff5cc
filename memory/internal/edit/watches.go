package edit

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/anchor/watch"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/index"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// How long the project is searched for what learnings name. That is done before any lock is taken.
const (
	searchForOne  = 750 * time.Millisecond
	searchForMany = 20 * time.Second
)

func (w Writer) namesIn(notes []watch.Note) [][]watch.Name {
	if len(notes) == 1 {
		return watch.Record(w.project, w.env.Dir, notes, searchForOne)
	}
	return watch.Record(w.project, w.env.Dir, notes, searchForMany)
}

func noteOf(l record.Learning, given places) watch.Note {
	note := l.Note()
	for _, a := range slices.Concat(given.anchors, l.AnchorList()) {
		note.Near = append(note.Near, a.Path)
	}
	// An anchor has its own way to follow its file.
	note.Files = slices.DeleteFunc(slices.Concat(note.Files, given.files), func(file string) bool { return slices.Contains(note.Near, file) })
	for _, n := range l.Watches() {
		note.Near = append(note.Near, n.Path)
	}
	return note
}

// findNames leaves out the user's own learnings, which are about no one project.
func (w Writer) findNames(batch []checked) {
	notes := make([]watch.Note, len(batch))
	for i, d := range batch {
		if d.err == nil && d.Scope != record.User {
			notes[i] = noteOf(record.Learning{Subject: d.Subject, Insight: d.Insight}, d.places)
		}
	}
	for i, names := range w.namesIn(notes) {
		batch[i].places.names = names
	}
}

// namesAfter returns what a learning will name once it has been changed.
func (w Writer) namesAfter(k *index.Known, c Change, given places) []watch.Name {
	if k.Scope == record.User || c.Action != Confirm && c.Action != Edit {
		return nil
	}
	l, _ := k.With(k.Texts[0])
	l.Subject, l.Insight, l.Evidence = cmp.Or(c.Subject, l.Subject), cmp.Or(c.Insight, l.Insight), cmp.Or(c.Evidence, l.Evidence)
	return w.namesIn([]watch.Note{noteOf(l, given)})[0]
}

// keptNames adds to the names that were just found those from before that have only moved, and lets go of those that are gone.
func (r *revision) keptNames(found []watch.Name) []watch.Name {
	line, _ := r.Line() // saving reports the error
	now, _ := record.ParseLearning(line)
	lost := slices.DeleteFunc(now.Watches(), func(old watch.Name) bool {
		return slices.ContainsFunc(found, func(n watch.Name) bool { return n.String() == old.String() })
	})
	var gone []string
	for _, result := range r.view.CheckNames(lost) {
		if result.State == anchor.Missing {
			gone = append(gone, secret.Mask(result.Name.String()))
		} else if len(found) < watch.MaxNames {
			found = append(found, result.Name)
		}
	}
	if gone != nil {
		r.outcome.Notes = append(r.outcome.Notes, "no longer watched, being gone from the project: "+term.List(gone, 3))
	}
	return found
}

func (r *revision) setNames(names []watch.Name) {
	if len(names) == 0 {
		r.Drop(record.WatchesKey)
		return
	}
	r.Set(record.WatchesKey, names)
	for _, n := range names {
		r.outcome.Watching = append(r.outcome.Watching, secret.Mask(n.String()))
	}
}

// unwatched returns, by id, what the learnings name that were stored without any names.
func (w Writer) unwatched() map[string][]watch.Name {
	view := index.Editor{Memory: index.Open(w.env)}
	defer view.Close()
	var ids []string
	var notes []watch.Note
	for k := range view.Each(0) {
		if l, _ := k.With(view.Here(k)); k.Scope != record.User && !k.Archived && l.Confidence > record.Floor && !k.Texts[0].Watched {
			ids, notes = append(ids, k.ID), append(notes, noteOf(l, places{}))
		}
	}
	found := map[string][]watch.Name{}
	for i, names := range watch.Record(w.project, w.project.Root, notes, searchForMany) {
		if names != nil {
			found[ids[i]] = names
		}
	}
	return found
}

// startWatching changes neither a learning's words nor its standing.
func (w Writer) startWatching(found map[string][]watch.Name) error {
	if len(found) == 0 {
		return nil
	}
	_, err := w.edit(reach{journal: true, ledger: true}, func(e *edit) error {
		for k := range e.view.Each(0) {
			if names := found[k.ID]; names != nil && !k.Archived && !k.Forgotten && e.owns(k) {
				r := e.revise(k, "")
				r.setNames(names)
				if _, err := r.save(); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return err
}

// owns is false for what only another branch's ledger has, which an unasked revision would bring into this one.
func (e *edit) owns(k *index.Known) bool {
	return k.Scope == record.Private || k.Scope == record.Project && len(linesIn(k, e.target)) > 0
}

// absentNotes tell of the files that a learning is to be recalled with, but that are not there.
func (w Writer) absentNotes(files []string) (notes []string) {
	for _, file := range files {
		if !w.exists(file) {
			note := secret.Mask(file) + " does not exist, so no file recalls this learning until it does"
			if near := watch.Nearest(w.project, file); near != "" {
				note += "; did you mean " + strings.TrimSuffix(near, "/") + "?"
			}
			notes = append(notes, note)
		}
	}
	return notes
}
