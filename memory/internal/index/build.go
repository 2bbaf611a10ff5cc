package index

import (
	"cmp"
	"math/bits"
	"runtime"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/cache"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// These size the first allocations, so that a large ledger does not grow them many times.
const (
	usualLine   = 360
	usualLabels = 4
)

const largePages = 4 << 20

// A pass streams new lines, and keeps a few numbers of each.
type pass struct {
	*Memory
	earlier docs
	part    part
	damage  record.Damage

	lines []seenLine
	// texts has each distinct line once, and most stand in both the journal and a ledger.
	texts  []parsedLine
	bySum  map[uint64]uint32
	labels []cache.Key
	batch  batch
}

type seenLine struct {
	key Key
	record.Place
	text uint32
}

type parsedLine struct {
	record.Version
	key Key
	// sum is that of the line as the journal keeps it.
	sum                          uint64
	fromLabel, toLabel           uint32
	refused, flawed, holdsSecret bool
}

func (m *Memory) build(segment *cache.Segment, pages *cache.Pages) cache.Built {
	if segment.Path != "" && len(segment.Earlier()) == 0 && m.project.Root != "" {
		cache.Folder(m.env.Dirs.Cache).Tidy(m.project.Key(), m.project.Root)
	}
	var all, most int
	for source := range int(record.SourceCount) {
		expected := int(min(segment.Size(source)/usualLine+1, 200_000))
		all, most = all+expected, max(most, expected)
	}
	p := &pass{
		Memory: m, earlier: docsOf(m.logs, segment.Earlier()),
		lines: make([]seenLine, 0, all), texts: make([]parsedLine, 0, most), bySum: make(map[uint64]uint32, most),
		labels: make([]cache.Key, 0, usualLabels*most),
	}
	for source := range record.SourceCount {
		p.scan(segment, source)
	}
	p.takeEarlier()
	p.bySum, p.batch = nil, batch{}
	p.write(pages)
	return record.Built(p.damage)
}

func (p *pass) scan(segment *cache.Segment, source record.Source) {
	damage, name := &p.damage, p.sources[source].Name
	if source.Archive() || source == record.Unshared { // no learning in use is missed for what is wrong there
		damage = new(record.Damage)
	}
	note := func(line batchLine, text *parsedLine) {
		if i := slices.Index(ledgers[:], source); i >= 0 && p.part.secrets[i] == 0 && text.holdsSecret {
			p.part.secrets[i] = line.number
		}
		if text.refused {
			_, err := record.ParseLearning(line.content)
			record.NoteSkipped(damage, name, line.number, err)
		} else if text.flawed && !source.Journal() {
			l, _ := record.ParseLearning(line.content)
			record.NoteFlaw(damage, name, line.number, l.Flaw)
		}
	}
	record.Scan(damage, name, func(visit func(store.Line) bool) error { return segment.Scan(int(source), visit) }, func(line store.Line) error {
		if p.take(record.Place{Offset: uint32(line.Offset), Length: uint32(len(line.Text)), Source: source}, line.Number, line.Text); p.batch.full() {
			p.settle(note)
		}
		return nil
	})
	if p.settle(note); len(damage.Files) > 0 && damage != &p.damage {
		p.damage.Files = append(p.damage.Files, damage.Files...)
	}
}

func subjectKey(subject string) cache.Key {
	return cache.KeyOf("\x00subject " + strings.ToLower(secret.Mask(strings.TrimSpace(subject))))
}

func typeKey(kind string) cache.Key { return cache.KeyOf("\x00type " + kind) }

func (m *Memory) appendLabels(labels []cache.Key, l record.Learning) []cache.Key {
	if labels = append(labels, subjectKey(l.Subject)); l.Type == record.SetupFix {
		labels = append(labels, typeKey(l.Type))
	}
	files := filesOf(l)
	for _, file := range files {
		labels = append(labels, m.fileKey(file))
	}
	return m.appendWithin(labels, &l, files)
}

// takeEarlier adds the lines that the earlier segments have of the same learnings.
func (p *pass) takeEarlier() {
	if len(p.earlier.parts) == 0 {
		return
	}
	note := func(line batchLine, text *parsedLine) {
		if text.refused {
			p.damage.Files = append(p.damage.Files, &store.FileError{Path: p.sources[line.at.Source].Name, Err: errChanged})
		}
	}
	met := map[Key]bool{}
	for _, line := range p.lines { // as they are now
		if met[line.key] {
			continue
		}
		met[line.key] = true
		doc, known := p.earlier.withKey(line.key)
		if !known {
			continue
		}
		p.part.replaced = append(p.part.replaced, doc)
		p.part.countFlags(p.earlier.row(doc).flags, -1)
		for _, at := range p.earlier.places(doc) {
			text, _ := p.logs[at.Source].Read(int64(at.Offset), int64(at.Length))
			if p.take(at, 0, text); p.batch.full() {
				p.settle(note)
			}
		}
	}
	p.settle(note)
}

func (p *part) countFlags(flags Flags, step int) {
	for ; flags != 0; flags &= flags - 1 {
		p.flagged[bits.TrailingZeros32(uint32(flags))] += step
	}
}

// write folds the lines of each learning into a doc.
func (p *pass) write(pages *cache.Pages) {
	slices.SortFunc(p.lines, func(a, b seenLine) int { return cmp.Compare(a.key, b.key) })
	labels := make([]cache.Label, 0, len(p.labels)+len(p.texts))
	var body [][]byte
	var copies []record.Copy
	var folded record.Folded
	for rest := p.lines; len(rest) > 0; p.part.count++ {
		if p.part.count%rowsPerPage == 0 {
			rows := min(len(rest), rowsPerPage)
			body = append(body, make([]byte, 0, rows*rowSize), make([]byte, 0, rows*(1+2*record.PlaceSize)))
		}
		key, doc, all := rest[0].key, uint32(p.part.count), rest
		for copies = copies[:0]; len(rest) > 0 && rest[0].key == key; rest = rest[1:] {
			text := &p.texts[rest[0].text]
			copies = append(copies, record.Copy{Version: &text.Version, Place: rest[0].Place, Sum: text.sum})
		}
		folded.Fold(copies)
		r := rowOf(key, &folded, copies)
		p.part.countFlags(r.flags, 1)
		labels = append(labels, cache.Label{Key: cache.Key(key), Row: doc})
		for _, line := range all[:len(copies)] {
			text := &p.texts[line.text]
			if !r.is(forgotten) && slices.ContainsFunc(folded.Texts, func(c record.Copy) bool { return c.Place == line.Place }) {
				for _, label := range p.labels[text.fromLabel:text.toLabel] {
					labels = append(labels, cache.Label{Key: label, Row: doc})
				}
			}
		}
		rows, places := &body[len(body)-2], &body[len(body)-1]
		*rows, *places = r.appendTo(*rows), cache.AddNumbers(*places, len(copies))
		for _, c := range copies {
			*places = c.AppendTo(*places)
		}
	}
	size := len(labels)*13 + p.part.count*(rowSize+2) + len(p.lines)*record.PlaceSize
	if p.lines, p.texts, p.labels = nil, nil, nil; size > largePages {
		runtime.GC() // so that the pages take the room of what was just let go
	}
	pages.Grow(size)
	p.part.labelPages = pages.AddLabels(labels)
	for _, page := range body {
		pages.Add(page)
	}
	p.part.damage = record.EncodeDamage(nil, p.damage)
	pages.Add(p.part.summary())
}

func rowOf(key Key, f *record.Folded, copies []record.Copy) row {
	text := f.Texts[0]
	v := f.Joined(text)
	r := row{key: key, confidence: v.Confidence, created: v.Created, reinforced: v.Reinforced, expires: v.Expires, Place: text.Place}
	set := func(flag Flags, fact bool) {
		if fact {
			r.flags |= flag
		}
	}
	set(anchored, v.Anchors != 0)
	set(watched, v.Watched && text.Source != record.UserLedger)
	set(pinned, v.Pinned)
	set(private, f.Private)
	set(user, text.Source == record.UserLedger)
	set(setupFix, v.SetupFix)
	set(composite, len(f.Texts) > 1 || text.Place != f.Standing.Place)
	set(forgotten, f.Forgotten)
	set(archived, f.Archived)
	if r.is(user) {
		return r
	}
	set(orphan, v.Unnamed && text.Source.Journal() && !r.is(gone))
	for c := range f.Unjournaled(copies) {
		set(UnjournaledEnd, c.Tombstone || c.Source.Archive())
		set(UnjournaledMain, !c.Tombstone && c.Source == record.MainLedger)
		set(UnjournaledOwn, !c.Tombstone && c.Source == record.OwnLedger)
	}
	set(LackingMain, f.Lacking(copies, record.MainLedger))
	set(LackingOwn, f.Lacking(copies, record.OwnLedger))
	for _, c := range copies {
		set(Waited, c.Source == record.Waiting)
		set(TextInJournal, f.Forgotten && !c.Tombstone && c.Source.Journal())
		set(TextInCheckout, f.Forgotten && !c.Tombstone && !c.Source.Journal())
	}
	return r
}
