package record

import (
	"cmp"
	"encoding/binary"
	"slices"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/cache"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// CacheKind is the folder of memory's caches.
const CacheKind = "memory"

// A segment of the sessions' index has labels for their ids, then rows in the order of their ends, the
// latest first, and then a summary. A row is the time of the end, the line's place, and whether it is dropped.
const (
	sessionFormat   = "1"
	sessionRowSize  = 18
	sessionsPerPage = 128
	// aheadAtMost is how far a clock can be ahead without its sessions counting as yet to come.
	aheadAtMost = 10 * time.Minute
)

// sessionIndex is the sessions ledgers, open.
type sessionIndex struct {
	*cache.Chain
	files    []File
	parts    []sessionPart
	unopened Damage
}

// A sessionPart's counts are what it adds to those of the earlier ones.
type sessionPart struct {
	*cache.Segment
	labelPages, rows, count, abandoned int
	cleanup                            int64
	// tangled says that some lines correct others, in the Node plugin's ways.
	tangled bool
	damage  []byte
}

// An indexedSession is dropped if another record stands for it.
type indexedSession struct {
	Session
	dropped bool
}

func openSessions(p project.Project, dirs project.Dirs, eager bool) *sessionIndex {
	x := &sessionIndex{files: Files(p, SessionsFile)}
	logs, stamp := make([]cache.Log, len(x.files)), sessionFormat+self.Version()
	for i, file := range x.files {
		logs[i], stamp = file.Log(&x.unopened), stamp+"\n"+file.Name
	}
	x.Chain = cache.OpenChain(project.Under(dirs.Cache, CacheKind, p.Key()+".sessions"), stamp, logs, eager, func(s *cache.Segment, pages *cache.Pages) cache.Built {
		earlier := sessionIndex{Chain: &cache.Chain{Logs: logs}, files: x.files, parts: sessionParts(s.Earlier())}
		return earlier.build(s, pages)
	})
	x.parts = sessionParts(x.Segments)
	return x
}

func sessionParts(segments []*cache.Segment) []sessionPart {
	parts := make([]sessionPart, len(segments))
	for i, s := range segments {
		page := s.Page(s.Count()-1, nil)
		take := func() int { return cache.TakeNumber(&page) }
		parts[i] = sessionPart{Segment: s, labelPages: take(), rows: take(), count: take(), abandoned: take(), cleanup: int64(take()), tangled: take() == 1}
		parts[i].damage = page
	}
	return parts
}

// build is called on the index of the earlier segments.
func (x *sessionIndex) build(segment *cache.Segment, pages *cache.Pages) cache.Built {
	all, damage := x.readNew(segment)
	part := sessionPart{cleanup: Never, tangled: slices.ContainsFunc(all, func(s Session) bool { return s.supersedes != "" || s.synthetic })}
	kept := map[Place]bool{}
	if part.tangled {
		if len(x.parts) > 0 {
			return cache.Tangled
		}
		for _, s := range withoutSuperseded(withoutSyntheticTwins(slices.Clone(all))) {
			kept[s.place] = true
		}
	}
	slices.SortFunc(all, func(a, b Session) int { return compareEnds(b, a) })
	var labels []cache.Label
	var rows []byte
	for i, s := range all {
		old, known := x.current(s.ID)
		if len(x.parts) > 0 && x.parts[0].tangled && (s.Abandoned() || len(x.labelled(s.ID)) > 0) || !old.cleanup.IsZero() {
			return cache.Tangled
		}
		dropped := part.tangled && !kept[s.place] || known && old.place.Position() > s.place.Position()
		if !dropped {
			part.count, part.abandoned = part.count+ifTrue(!known), part.abandoned+ifTrue(s.Abandoned())-ifTrue(old.Abandoned())
			if !s.Abandoned() {
				part.cleanup = max(part.cleanup, Milliseconds(s.cleanup))
			}
		}
		for _, id := range [...]string{s.ID, s.RawID, s.supersedes} {
			if id != "" {
				labels = append(labels, cache.Label{Key: cache.KeyOf(id), Row: uint32(i)})
			}
		}
		rows = append(s.place.AppendTo(binary.LittleEndian.AppendUint64(rows, uint64(Milliseconds(s.Ended())))), byte(ifTrue(dropped)))
	}
	part.labelPages = pages.AddLabels(labels)
	for page := range slices.Chunk(rows, sessionsPerPage*sessionRowSize) {
		pages.Add(page)
	}
	pages.Add(EncodeDamage(cache.AddNumbers(nil, part.labelPages, len(all), part.count, part.abandoned, int(part.cleanup), ifTrue(part.tangled)), damage))
	return Built(damage)
}

// readNew returns the last record of each session, in the order of their first lines.
func (x *sessionIndex) readNew(segment *cache.Segment) (all []Session, damage Damage) {
	position := map[string]int{}
	for log, file := range x.files {
		Scan(&damage, file.Name, func(visit func(store.Line) bool) error { return segment.Scan(log, visit) }, func(line store.Line) error {
			s, err := parseSession(line.Text)
			if err != nil {
				return err
			}
			s = s.bare()
			s.place = Place{uint32(line.Offset), uint32(len(line.Text)), Source(log)}
			if i, known := position[s.ID]; known && s.ID != "" {
				all[i] = s
			} else {
				position[s.ID], all = len(all), append(all, s)
			}
			return nil
		})
	}
	return all, damage
}

func compareEnds(a, b Session) int {
	return cmp.Or(a.Ended().Compare(b.Ended()), cmp.Compare(a.place.Position(), b.place.Position()))
}

func (p sessionPart) page(row int) []byte { return p.Page(p.labelPages+row/sessionsPerPage, nil) }

// read takes a row from its page.
func (x *sessionIndex) read(page []byte, row int) (s indexedSession, ok bool) {
	if page = page[min(len(page), row%sessionsPerPage*sessionRowSize):]; len(page) < sessionRowSize {
		return s, false
	}
	place := PlaceAt(page[8:])
	line, _ := x.Logs[place.Source].Read(int64(place.Offset), int64(place.Length))
	parsed, err := parseSession(line) // which fails if the file was changed in place since it was opened
	parsed.place = place
	return indexedSession{parsed, page[sessionRowSize-1] == 1}, err == nil
}

// labelled returns the records that have or name an id.
func (x *sessionIndex) labelled(id string) (found []indexedSession) {
	for _, part := range x.parts {
		if id == "" {
			break
		}
		for _, row := range part.Labelled(cache.KeyOf(id), part.labelPages) {
			if s, ok := x.read(part.page(row), row); ok {
				found = append(found, s)
			}
		}
	}
	return found
}

// current returns the last record of a session.
func (x *sessionIndex) current(id string) (last Session, known bool) {
	for _, s := range x.labelled(id) {
		if s.ID == id && (!known || s.place.Position() > last.place.Position()) {
			last, known = s.Session, true
		}
	}
	return last, known
}

func (x *sessionIndex) counts(s indexedSession) bool {
	if s.dropped || s.ID == "" || len(x.parts) == 1 {
		return !s.dropped
	}
	last, _ := x.current(s.ID)
	return last.place == s.place
}

// last passes over a session that is yet to come, once another was recorded after it: its clock was wrong.
func (x *sessionIndex) last(now time.Time, except func(Session) bool) (last *Session) {
	for _, part := range slices.Backward(x.parts) {
		var page []byte
		for row := range part.rows {
			if row%sessionsPerPage == 0 {
				page = part.page(row)
			}
			s, ok := x.read(page, row)
			if ok && last != nil && compareEnds(s.Session, *last) < 0 {
				break
			}
			followed := int64(s.place.Offset+s.place.Length)+int64(len("\r\n")) < x.Logs[s.place.Source].Size()
			misdated := followed && s.Ended().After(now.Add(aheadAtMost))
			if ok && !except(s.Session) && !misdated && x.counts(s) {
				last = &s.Session
				break
			}
		}
	}
	return last
}
