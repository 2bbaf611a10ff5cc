package recall

import (
	"errors"
	"io"

	"github.com/sessionorchestrator/session-orchestrator/internal/cache"
	"github.com/sessionorchestrator/session-orchestrator/internal/ledger"
	"github.com/sessionorchestrator/session-orchestrator/internal/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/store"
)

// The index has these values, and under fileKey the rows of the learnings that name a file.
const (
	rowsKey     = "rows"
	troublesKey = "troubles"
)

const (
	// usualLine sizes the first allocations, so that a large ledger does not grow them many times.
	usualLine = 360
	// maxMentions bounds the index of a ledger in which every learning names every file.
	maxMentions = 1_000_000
)

var errSecret = errors.New("holds what looks like a secret")

// indexer streams the ledgers, and keeps a few numbers of each line.
type indexer struct {
	memory   *Memory
	rows     rows
	lines    []lineNote
	latest   map[Key]uint32
	mentions []mention
	troubles troubles
}

// lineNote is for the row in the same place.
type lineNote struct {
	revised int64
	counts  bool
}

type mention struct {
	file cache.Key
	row  uint32
}

func (m *Memory) buildIndex() (cache.Values, bool) {
	expected := 0
	for _, s := range m.sources {
		expected += int(min(s.info.Size()/usualLine, 200_000))
	}
	x := indexer{memory: m, rows: make(rows, 0, expected*rowSize), lines: make([]lineNote, 0, expected), latest: make(map[Key]uint32, expected)}
	for i, s := range m.sources {
		text := s.text()
		x.troubles.Scan(s.name, io.NewSectionReader(text, 0, text.Size()), func(line store.Line) error { return x.read(uint8(i), line) })
	}
	return x.values(), x.troubles.lasting()
}

func (x *indexer) read(source uint8, line store.Line) error {
	name := x.memory.sources[source].name
	if x.troubles.secret == nil && secret.Contains(string(line.Text)) {
		x.troubles.secret = &store.FileError{Path: name, Line: line.Number, Err: errSecret}
	}
	l, err := ledger.ParseLearning(line.Text)
	if err != nil {
		return err
	}
	if l.Flaw != nil {
		x.troubles.Fields.Add(name, line.Number, l.Flaw)
	}
	key, number := keyOf(l.ID), uint32(len(x.lines))
	if earlier, known := x.latest[key]; known {
		if l.Revision() < x.lines[earlier].revised {
			return nil
		}
		x.lines[earlier].counts = false
	}
	x.latest[key], x.lines = number, append(x.lines, lineNote{l.Revision(), !l.Forgotten()})
	x.rows = x.rows.add(row{
		id: uint64(key), confidence: l.Confidence, anchored: l.HeldByCode(),
		created: milliseconds(l.Created), reinforced: milliseconds(l.Reinforced), expires: milliseconds(l.Expires),
		source: source, offset: uint32(line.Offset), length: uint32(len(line.Text)),
	})
	for _, file := range filesOf(l) {
		if len(x.mentions) < maxMentions {
			x.mentions = append(x.mentions, mention{x.memory.fileKey(file), number})
		}
	}
	return nil
}

func (x *indexer) values() cache.Values {
	x.latest = nil
	values := cache.Values{}
	for _, m := range x.mentions {
		if x.lines[m.row].counts {
			values[m.file] = rows(values[m.file]).add(x.rows.at(int(m.row)))
		}
	}
	counting := x.rows[:0]
	for i, note := range x.lines {
		if note.counts {
			counting = counting.add(x.rows.at(i))
		}
	}
	values[cache.KeyOf(rowsKey)] = counting
	values[cache.KeyOf(troublesKey)] = x.troubles.encode()
	return values
}
