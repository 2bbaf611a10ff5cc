package index

import (
	"errors"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/cache"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// The values of the index.
const (
	rowsKey     = "rows"
	troublesKey = "troubles"
)

// usualLine sizes the first allocations, so that a large ledger does not grow them many times.
const usualLine = 360

func (m *Memory) buildIndex() (cache.Values, bool) {
	p := m.newPass()
	firstSecret := m.startSecretSearch()
	p.run(func(source uint8, line store.Line) error {
		_, _, err := p.add(source, line)
		return err
	})
	counting := p.rows[:0]
	for i, note := range p.notes {
		if note.counts {
			counting = counting.add(p.rows.at(i))
		}
	}
	return cache.Values{cache.KeyOf(rowsKey): counting, cache.KeyOf(troublesKey): troubles{p.damage, firstSecret()}.encode()}, p.complete()
}

// A pass streams the ledgers, and keeps a few numbers of each record.
type pass struct {
	sources []*source
	rows    rows
	notes   []rowNote
	latest  map[Key]uint32
	damage  record.Damage
}

// rowNote is what a pass knows besides of the row with the same number.
type rowNote struct {
	revision int64
	// counts is false for a tombstone, and once another copy has replaced the row.
	counts bool
}

func (m *Memory) newPass() *pass {
	expected := 0
	for _, s := range m.sources {
		expected += int(min(s.info.Size()/usualLine, 200_000))
	}
	return &pass{
		sources: m.sources, rows: make(rows, 0, expected*rowSize),
		notes: make([]rowNote, 0, expected), latest: make(map[Key]uint32, expected),
	}
}

func (p *pass) run(read func(source uint8, line store.Line) error) {
	for i, s := range p.sources {
		p.damage.Scan(s.name, s.reader(), func(line store.Line) error { return read(uint8(i), line) })
	}
	p.latest = nil
}

// add gives a line's learning the next row, unless an earlier copy outranks it.
func (p *pass) add(source uint8, line store.Line) (l record.Learning, added bool, err error) {
	if l, err = record.ParseLearning(line.Text); err != nil {
		return l, false, err
	}
	if l.Flaw != nil {
		p.damage.Fields.Add(p.sources[source].name, line.Number, l.Flaw)
	}
	key := keyOf(l.ID)
	if earlier, known := p.latest[key]; known {
		if l.Revision() < p.notes[earlier].revision {
			return l, false, nil
		}
		p.notes[earlier].counts = false
	}
	p.latest[key] = uint32(len(p.notes))
	p.notes = append(p.notes, rowNote{revision: l.Revision(), counts: !l.Forgotten()})
	p.rows = p.rows.add(row{
		key: key, confidence: l.Confidence, anchored: l.HeldByCode(),
		created: milliseconds(l.Created), reinforced: milliseconds(l.Reinforced), expires: milliseconds(l.Expires),
		source: source, offset: uint32(line.Offset), length: uint32(len(line.Text)),
	})
	return l, true, nil
}

// complete reports whether the pass is worth keeping. A read that failed may work next time, but a limit would be met again.
func (p *pass) complete() bool {
	return !slices.ContainsFunc(p.damage.Files, func(err error) bool { return !errors.Is(err, store.ErrTooLarge) })
}
