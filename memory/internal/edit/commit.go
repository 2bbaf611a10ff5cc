package edit

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/index"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// maxRecord leaves room in a line for what the archive adds.
const maxRecord = store.MaxLine - 1<<10

// save stages a revision of a learning, which started from text, and adds it to what is known.
func (e *edit) save(k *index.Known, text record.Copy, a *record.Amended, step record.Step) error {
	if a.Drop(record.PrivateKey); k.Scope == record.Private {
		a.Set(record.PrivateKey, true)
	}
	a.Stamp(e.env.Now, &k.Folded, text, step)
	line, err := a.Line()
	if len(line) > maxRecord {
		return tooLong("the learning", len(line), maxRecord)
	}
	l, parseErr := record.ParseLearning(line)
	if err = cmp.Or(err, parseErr); err != nil {
		return err
	}
	before := slices.Clone(k.Current)
	// Its place is only needed to tell it from the others, and to come after them.
	at := record.Place{Source: record.Journal, Offset: math.MaxUint32 - 1<<20 + uint32(len(k.Copies))}
	k.Add(at, l, line)
	saved := k.Copies[len(k.Copies)-1]
	k.Fold(k.Copies)
	if k.Scope == record.User {
		e.toUser = append(e.toUser, line)
		return nil
	}
	if k.Scope == record.Project {
		e.keep(k, before)
		wanted := []record.Copy{saved}
		if latest := k.Texts[0]; latest.Source == e.target { // newer words, for code that is not here yet
			wanted = append(wanted, latest)
		}
		e.list(e.target, k, wanted...)
	}
	e.toJournal = append(e.toJournal, line)
	return nil
}

// keep gives the journal the ledger's lines that are about to be replaced: they are history, and may be true of another checkout.
func (e *edit) keep(k *index.Known, current []record.Copy) {
	for _, c := range current {
		if !k.Forgotten && c.Source.Ledger() && !slices.ContainsFunc(k.Copies, func(other record.Copy) bool { return other.Source.Journal() && other.Sum == c.Sum }) {
			e.toJournal = append(e.toJournal, record.Masked(k.Line(c)))
		}
	}
}

// A listing is the lines that a ledger is to have of some learnings, in place of those that it has.
// It has few of each, since the Node plugin shows every line.
type listing struct {
	ids   []string
	lines map[string][][]byte
	// replaces is false while the lines can be appended.
	replaces bool
}

func (e *edit) list(ledger record.Source, k *index.Known, wanted ...record.Copy) {
	l := e.listings[ledger]
	if l == nil {
		l = &listing{lines: map[string][][]byte{}}
		e.listings[ledger] = l
	}
	if _, listed := l.lines[k.ID]; !listed {
		l.ids = append(l.ids, k.ID)
	}
	slices.SortFunc(wanted, func(a, b record.Copy) int {
		return cmp.Or(cmp.Compare(a.Revised, b.Revised), cmp.Compare(a.Position(), b.Position()))
	})
	lines := [][]byte{}
	for _, c := range slices.CompactFunc(wanted, func(a, b record.Copy) bool { return a.Place == b.Place }) {
		lines = append(lines, k.Line(c))
	}
	l.lines[k.ID], l.replaces = lines, l.replaces || len(linesIn(k, ledger)) > 0
}

// latest are the lines that say all about a learning, for this checkout and for one with its newest code.
func (e *edit) latest(k *index.Known) []record.Copy {
	return []record.Copy{k.Standing, k.Texts[0], e.view.Here(k)}
}

func linesIn(k *index.Known, source record.Source) (copies []record.Copy) {
	for _, c := range k.Copies {
		if c.Source == source {
			copies = append(copies, c)
		}
	}
	return copies
}

// rest takes the lines that are yet to be placed.
func (l *listing) rest() (lines [][]byte) {
	for _, id := range l.ids {
		lines = append(lines, l.lines[id]...)
	}
	return lines
}

// replace puts each line where one of its learning stood.
func (l *listing) replace(old []byte) []byte {
	parsed, err := record.ParseLearning(old)
	lines, listed := l.lines[parsed.ID]
	if err != nil || !listed {
		return old
	}
	if len(lines) == 0 {
		return nil
	}
	l.lines[parsed.ID] = lines[1:]
	return lines[0]
}

// commit has the journal on the disk first. A ledger that a kill leaves behind it catches up at the next write.
func (e *edit) commit() error {
	if e.dry {
		return nil
	}
	if err := e.appendLog(record.UserLedger, e.toUser); err != nil {
		return err
	}
	if err := e.writeJournal(); err != nil {
		return err
	}
	for _, ledger := range []record.Source{e.target, record.MainLedger + record.OwnLedger - e.target} {
		if l := e.listings[ledger]; l != nil {
			if err := e.inCheckout(e.sources[ledger], func() error { return e.writeLedger(ledger, l) }); err != nil && (!e.sandboxed || !denied(err)) {
				return err
			}
		}
	}
	return e.purgeAll()
}

func (e *edit) writeJournal() error {
	if !e.sandboxed || len(e.toJournal) == 0 {
		return e.appendLog(record.Journal, e.toJournal)
	}
	return record.Wait(e.project, e.env.Dir, e.toJournal)
}

func (e *edit) appendLog(source record.Source, lines [][]byte) error {
	if len(lines) == 0 {
		return nil
	}
	file := e.sources[source]
	if err := e.view.Append(source, func() error { return file.Append(lines...) }); err != nil {
		return err
	}
	return file.Sync()
}

func (e *edit) writeLedger(ledger record.Source, l *listing) error {
	file := e.sources[ledger]
	removeTorn(file, ".learnings")
	if !file.Exists() {
		if err := file.HideAgain(e.project); err != nil {
			return err
		}
	}
	if !l.replaces {
		return e.view.Append(ledger, func() error { return file.Append(l.rest()...) })
	}
	e.view.Close() // Windows does not replace a file that is open
	return file.Rewrite(l.replace, l.rest)
}

// inCheckout runs change under the lock of a ledger, which may be another checkout's.
// Where that cannot be locked it cannot be written either, and change fails only if it has to write.
func (e *edit) inCheckout(ledger record.File, change func() error) error {
	if ledger.Path != e.sources[e.target].Path || !e.ledger {
		unlock, err := ledger.Lock(e.project, record.LearningsFile, otherLockWait)
		if err == nil {
			defer unlock()
		} else if errors.Is(err, store.ErrBusy) {
			return err
		}
	}
	return change()
}
