package index

import (
	"errors"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

var errChanged = errors.New("it changed while it was being read")

// Known is a learning with all its lines read.
type Known struct {
	record.Folded
	ID     string
	Scope  record.Scope
	Flags  Flags
	Copies []record.Copy

	lines map[record.Place][]byte
}

// Line returns a copy's text.
func (k *Known) Line(c record.Copy) []byte { return k.lines[c.Place] }

// Add takes one more line of the learning, which Fold then counts.
func (k *Known) Add(at record.Place, l record.Learning, line []byte) {
	if k.lines == nil {
		k.lines = map[record.Place][]byte{}
	}
	kept, _ := record.Kept(line)
	k.ID, k.lines[at], k.Copies = l.ID, line, append(k.Copies, record.Copy{Version: new(l.Version()), Place: at, Sum: xxhash.Sum64(kept)})
}

// With returns the learning with one of its texts and its latest standing, as a whole line.
func (k *Known) With(text record.Copy) (l record.Learning, line []byte) {
	if line = k.Line(text); text.Place != k.Standing.Place {
		line = k.JoinedLine(k.ID, text, line, k.Line(k.Standing))
	}
	l, _ = record.ParseLearning(line) // it was read before
	return l, line
}

// known is nil if a file was changed in place since it was opened.
func (d *docs) known(doc int) *Known {
	r := d.row(doc)
	k := &Known{Scope: r.scope(), Flags: r.flags}
	for _, at := range d.places(doc) {
		l, line, ok := d.read(r.key, at)
		if !ok {
			return nil
		}
		k.Add(at, l, line)
	}
	if len(k.Copies) == 0 {
		return nil
	}
	k.Fold(k.Copies)
	return k
}

// textHere chooses the text that is true of this checkout: the latest, unless its code is not
// here and an older one's is. Failing that it passes over those whose code is on another branch.
func (m *Memory) textHere(k *Known) record.Copy {
	if len(k.Texts) == 1 {
		return k.Texts[0]
	}
	if k.Texts[0].Anchors == 0 {
		return m.textByNames(k)
	}
	all := make([]served, len(k.Texts))
	for i, text := range k.Texts {
		l, _ := record.ParseLearning(k.Line(text))
		if all[i] = m.check(l); all[i].freshness.Fresh() || i == 0 && !all[i].freshness.Stale() {
			return text
		}
	}
	return k.Texts[max(0, slices.IndexFunc(all, func(s served) bool { return !m.elsewhere(s) }))]
}

// served is a learning with its anchors checked.
type served struct {
	record.Learning
	anchors   []anchor.Anchor
	results   []anchor.Result
	freshness anchor.State
}

func (m *Memory) check(l record.Learning) served {
	s := served{Learning: l, anchors: l.AnchorList(), freshness: Unanchored}
	for _, a := range s.anchors {
		result := m.checker.Check(a)
		s.results, s.freshness = append(s.results, result), anchor.Worse(s.freshness, result.State)
	}
	return s
}

// here reads a learning as it is in this checkout.
func (m *Memory) here(doc int, r row) (l record.Learning, line []byte, ok bool) {
	if !r.is(composite) {
		return m.fetch(r)
	}
	k := m.known(doc)
	if k == nil {
		return l, nil, false
	}
	l, line = k.With(m.textHere(k))
	return l, line, true
}
