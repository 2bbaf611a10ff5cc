package edit

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/cache"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/index"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

const (
	hookWait = 100 * time.Millisecond
	// batchLines bounds the memory that the first look at a large ledger takes.
	batchLines = 4096
)

// TakeIn brings into the journal the saves that a sandbox kept from it, which costs a stat when there are none.
// With all it also takes the lines that others wrote into a ledger which git does not track.
func (w Writer) TakeIn(all bool) error {
	waiting := len(record.WaitingSaves(w.project, w.env.Dir)) > 0
	if w.project.Root == "" || !waiting && !all || !w.env.Config().Persistence {
		return nil
	}
	if !waiting {
		view := index.Editor{Memory: index.Open(w.env)}
		behind := w.behind(view)
		if view.Close(); !behind {
			return nil
		}
	}
	_, err := w.edit(reach{journal: true, ledger: waiting, hook: true}, func(*edit) error { return nil })
	if errors.Is(err, store.ErrBusy) {
		return nil
	}
	return err
}

// Arrive is memory.Store.Arrive. A save that cannot be taken in stays where it is, and can be read there.
func (w Writer) Arrive() (found index.Overview, behind bool) {
	if w.project.Root != "" {
		cache.Folder(w.env.Dirs.Cache).Tidy(w.project.Key(), w.project.Root)
	}
	_ = w.TakeIn(false)
	for _, other := range record.OtherWorktrees(w.project) {
		if len(record.WaitingSaves(other.Project, other.Root)) > 0 {
			_ = NewWriter(w.env.At(other.Root)).TakeIn(false)
		}
	}
	view := index.Editor{Memory: index.Open(w.env)}
	defer view.Close()
	return view.Survey(), w.behind(view)
}

// behind reports whether the journal has anything to take in. Files that cannot be read are told of elsewhere.
func (w Writer) behind(view index.Editor) bool {
	return (view.Any(w.unjournaled(view)|index.TextInJournal) || w.setAside(view).Path != "" || len(view.Reworded()) > 0) && len(view.Damage().Files) == 0
}

// unjournaled are the flags of the lines that the journal is to take. It does not copy the team's.
func (w Writer) unjournaled(view index.Editor) index.Flags {
	flags := index.UnjournaledEnd
	for ledger, flag := range map[record.Source]index.Flags{record.MainLedger: index.UnjournaledMain, record.OwnLedger: index.UnjournaledOwn} {
		if view.Any(flag) && !record.Tracked(w.project, view.Sources()[ledger].Root, record.LearningsFile) {
			flags |= flag
		}
	}
	return flags
}

// setAside is the ledger that an earlier version kept under a second name, if a pull has left only that.
func (w Writer) setAside(view index.Editor) record.File {
	if link := view.Sources()[record.Unshared]; link.Path != "" && !record.Tracked(w.project, link.Root, record.UnsharedFile) {
		return link
	}
	return record.File{}
}

// catchUp makes the journal and the ledger agree, before a change.
func (e *edit) catchUp() error {
	if e.dry || !e.journal {
		return nil
	}
	if !e.sandboxed {
		if err := e.takeIn(); err != nil {
			return err
		}
	}
	returned := index.TextInJournal
	if e.ledger {
		if e.putBack(); !e.hook {
			returned |= index.TextInCheckout
		}
	}
	for k := range e.view.Each(returned) {
		e.purge.add(k)
		e.purge.checkouts = e.purge.checkouts || k.Flags&returned&index.TextInCheckout != 0
	}
	return nil
}

func (e *edit) takeIn() (err error) {
	var lines [][]byte
	flush := func() {
		err, lines = cmp.Or(err, e.appendLog(record.Journal, lines)), lines[:0]
	}
	add := func(line []byte) {
		if kept, _ := record.Kept(line); err == nil && len(kept) > 0 {
			if lines = append(lines, slices.Clone(kept)); len(lines) == batchLines {
				flush()
			}
		}
	}
	link := e.setAside(e.view)
	for _, file := range slices.Concat([]record.File{link}, e.view.Waiting()) {
		if unread := file.Lines(add); unread != nil {
			return unread
		}
	}
	flags := e.unjournaled(e.view)
	for k := range e.view.Each(flags) {
		for c := range k.Unjournaled(k.Copies) {
			switch {
			case c.Source.Archive():
				add(e.marked(k.ID, k.Line(c), "archived"))
			case c.Tombstone, c.Source == record.MainLedger && flags&index.UnjournaledMain != 0, c.Source == record.OwnLedger && flags&index.UnjournaledOwn != 0:
				add(k.Line(c))
			}
		}
	}
	for _, k := range e.view.Reworded() {
		add(e.marked(k.ID, k.Line(k.Texts[0]), "reworded"))
	}
	if flush(); err != nil {
		return err
	}
	e.view.Waiting().Remove()
	e.dropLinks(link)
	return nil
}

// marked returns a line as the journal notes that it is archived.
func (e *edit) marked(id string, line []byte, reason string) []byte {
	a := record.Amend(id, line)
	if !a.Has(record.ArchiveReason) {
		a.SetTime(record.ArchivedAt, e.env.Now)
		a.Set(record.ArchiveReason, reason)
	}
	marked, _ := a.Line() // it was read before
	return marked
}

// dropLinks removes the second names that the journal has made needless, and never what a symlink by that name leads to.
func (e *edit) dropLinks(taken record.File) {
	for _, ledger := range []record.File{e.sources[record.MainLedger], e.sources[record.OwnLedger]} {
		link := filepath.Join(filepath.Dir(ledger.Path), filepath.Base(record.UnsharedFile))
		if ledger.Path != "" && (ledger.Root == taken.Root || record.SameFile(link, ledger.Path)) {
			_ = store.Remove(link) // it would be taken in again, which does no harm
		}
	}
}

// putBack lists the saves that waited, and in a ledger that git does not track, all that has vanished from it.
// Into a tracked one only sharing does that, or one branch's learnings would be sprayed over the others.
func (e *edit) putBack() {
	lacking := index.LackingOwn
	if e.target == record.MainLedger {
		lacking = index.LackingMain
	}
	wanted := index.Waited
	if !e.hook && e.view.Any(lacking) && len(e.view.Damage().Files) == 0 && !record.Tracked(e.project, e.sources[e.target].Root, record.LearningsFile) {
		wanted = lacking
	}
	for k := range e.view.Each(wanted) {
		if k.Flags&lacking != 0 && slices.ContainsFunc(k.Copies, func(c record.Copy) bool { return c.Source.Journal() }) {
			e.keep(k, k.Current)
			e.list(e.target, k, e.latest(k)...)
		}
	}
}
