package edit

import (
	"cmp"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor/watch"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/cache"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/index"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// GraceDays is how long an expired learning waits to be renewed before a sweep takes it.
const GraceDays = 14

// Sweep is what a sweep archived, or would.
type Sweep struct {
	Archived []Archived `json:"archived"`
	// Waiting counts the learnings that expired less than GraceDays ago.
	Waiting int `json:"waiting"`
	// Watched counts the learnings whose paths and identifiers are watched from now on.
	Watched int      `json:"watched"`
	Notes   []string `json:"notes,omitempty"`
}

// Archived is one line that was moved to the archive.
type Archived struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
	// Reason is "expired", "pruned" (no confidence is left), "superseded" or "merged" (an older copy).
	Reason string `json:"reason"`
}

type sweeper struct {
	*edit
	result Sweep
	// ledgers are those that it sweeps, and archive the lines that each one's archive gains.
	ledgers []record.Source
	archive map[record.Source][][]byte
	best    map[identity]rival
	// watched are the learnings that gain names, which a dry run has not stored.
	watched map[string][]watch.Name
	// spare counts, by their sums, the journal's lines that a later one says as well.
	spare map[uint64]int
}

type rival struct {
	id    string
	worth float64
}

// Sweep moves the project's learnings that are of no more use to the archive, and notes the time. A dry run only says which those are.
func (w Writer) Sweep(dryRun bool) (Sweep, error) {
	s := &sweeper{result: Sweep{Archived: []Archived{}}, archive: map[record.Source][][]byte{}, best: map[identity]rival{}, spare: map[uint64]int{}}
	if w.project.Root != "" {
		s.watched = w.unwatched()
		s.result.Watched = len(s.watched)
	}
	if !dryRun {
		if err := w.startWatching(s.watched); err != nil {
			return Sweep{}, err
		}
	}
	notes, err := w.edit(reach{journal: true, ledger: true, dry: dryRun}, s.sweep, func(e *edit) error {
		if dryRun {
			return nil
		}
		cache.Folder(w.env.Dirs.Cache).Tidy(w.project.Key(), w.project.Root)
		return cmp.Or(s.compactJournal(), e.markCleanup())
	})
	s.result.Notes = notes
	return s.result, err
}

// sweep has the archives on the disk before a ledger loses a line.
func (s *sweeper) sweep(e *edit) error {
	s.edit, s.ledgers = e, slices.Compact([]record.Source{e.target, record.OwnLedger})
	for k := range s.view.Each(0) {
		l, _ := k.With(k.Texts[0])
		if k.Scope == record.User || k.Archived {
			continue
		}
		if l.Confidence > 0 && s.expired(l, 0) && !s.expired(l, GraceDays) {
			s.result.Waiting++
		}
		if same := identityOf(k.Scope, l); same.subject != "" && s.worth(l) > s.best[same].worth {
			s.best[same] = rival{k.ID, s.worth(l)}
		}
	}
	for k := range s.view.Each(0) {
		if k.Scope != record.User {
			if err := s.decide(k); err != nil {
				return err
			}
		}
	}
	for ledger, lines := range s.archive {
		if s.dry {
			break
		}
		archive := s.sources[ledger].Sibling(s.project, record.ArchiveFile)
		if err := s.inCheckout(s.sources[ledger], func() error { return cmp.Or(archive.Append(lines...), archive.Sync()) }); err != nil {
			return err
		}
	}
	return nil
}

func (s *sweeper) expired(l record.Learning, grace int) bool {
	return s.watched[l.ID] == nil && expired(l, s.env.Now.Add(-days(grace)))
}

// worth puts a learning that is in use above any that has expired, and a pinned one above that.
func (s *sweeper) worth(l record.Learning) float64 {
	switch {
	case s.expired(l, GraceDays):
		return 0
	case l.Confidence > record.Floor && l.Pinned:
		return 2 + l.Confidence
	case l.Confidence > record.Floor && !s.expired(l, 0):
		return 1 + l.Confidence
	}
	return l.Confidence
}

func (s *sweeper) decide(k *index.Known) error {
	s.noteSpare(k)
	l, line := k.With(k.Texts[0])
	a := record.Amend(k.ID, line)
	reason := s.reason(k, l, a)
	var wanted []record.Copy
	if reason == "" && !k.Archived {
		wanted = s.latest(k)
		// After a merge the words and the confidence may be on two lines, which other readers cannot put together.
		if len(k.Texts) == 1 && k.Standing.Source == s.target && k.Texts[0].Source == s.target && k.Standing.Place != k.Texts[0].Place && !k.Standing.Stub {
			s.thin(s.target, k, nil, false)
			_, err := s.revise(k, "").save()
			return err
		}
	}
	for _, ledger := range s.ledgers {
		s.thin(ledger, k, wanted, reason != "")
	}
	if reason == "" {
		return nil
	}
	s.result.Archived = append(s.result.Archived, Archived{k.ID, secret.Mask(l.Subject), reason})
	if k.Texts[0].Revised != k.Revised {
		a.SetTime("revised_at", time.UnixMilli(k.Revised)) // it stands for all the revisions up to then
	}
	a.SetTime(record.ArchivedAt, s.env.Now)
	a.Set(record.ArchiveReason, reason)
	marker, err := a.Line()
	if err != nil {
		return err
	}
	s.toJournal = append(s.toJournal, marker)
	if k.Scope == record.Private {
		return nil
	}
	s.archive[s.target] = append(s.archive[s.target], marker)
	if reason == "expired" || !shared(s.project, s.sources[s.target]) {
		return nil
	}
	return s.leaveStub(k, l)
}

// leaveStub outweighs a teammate's ledger that still has a learning in use. With a
// subject it is no tombstone, so a later confirmation elsewhere still counts.
func (e *edit) leaveStub(k *index.Known, l record.Learning) error {
	stub := record.Amend(k.ID, nil)
	stub.Set("type", l.Type)
	stub.Set("subject", cmp.Or(l.Subject, k.ID))
	stub.SetConfidence(0)
	stub.SetTime(record.ArchivedAt, e.env.Now)
	k.Copies, k.Current = linesIn(k, e.target), nil
	if err := e.save(k, record.Copy{}, stub, record.Step{}); err != nil {
		return err
	}
	e.list(e.target, k, k.Standing)
	return nil
}

// thin archives a ledger's lines of a learning that are not wanted, as older copies. The latest words of one that goes whole are archived apart.
func (s *sweeper) thin(ledger record.Source, k *index.Known, wanted []record.Copy, whole bool) {
	held := linesIn(k, ledger)
	if l := s.listings[ledger]; whole && l != nil && len(held) == 0 {
		delete(l.lines, k.ID) // it was about to be put back
	}
	if len(held) == 0 || len(held) == 1 && len(wanted) > 0 {
		return
	}
	if k.Forgotten {
		s.list(ledger, k, k.Standing)
		return
	}
	var kept []record.Copy
	for _, c := range held {
		switch isFirst := !slices.ContainsFunc(kept, c.SameRevision); {
		case isFirst && slices.ContainsFunc(wanted, c.SameRevision), len(wanted) > 0 && len(kept) == 0 && k.Lacking(k.Copies, ledger):
			kept = append(kept, c)
		case whole && c.Place == k.Texts[0].Place:
		default:
			l, _ := record.ParseLearning(k.Line(c))
			older := record.Amend(k.ID, k.Line(c))
			older.Set(record.MergedInto, k.ID)
			line, _ := older.Line() // it was read above
			s.archive[ledger] = append(s.archive[ledger], s.marked(k.ID, line, "merged"))
			s.result.Archived = append(s.result.Archived, Archived{k.ID, secret.Mask(l.Subject), "merged"})
		}
	}
	if len(kept) < len(held) {
		s.list(ledger, k, kept...)
	}
}

// reason says why a learning goes to the archive, and notes in it what took its place.
// One whose confidence cannot be read is left for a person to mend, and another checkout's for that one to sweep.
func (s *sweeper) reason(k *index.Known, l record.Learning, a *record.Amended) string {
	ours := slices.ContainsFunc(k.Current, func(c record.Copy) bool { return c.Source.Journal() || slices.Contains(s.ledgers, c.Source) })
	best := s.best[identityOf(k.Scope, l)].id
	switch {
	case !ours || k.Forgotten || k.Texts[0].Stub:
		return ""
	case s.expired(l, GraceDays):
		return "expired"
	case l.Confidence == 0 && (l.Flaw != nil || !a.Has("confidence")):
		return ""
	case l.Confidence == 0 && a.Has(record.SupersededBy):
		return "superseded"
	case l.Confidence == 0:
		return "pruned"
	case best != "" && best != k.ID:
		a.Set(record.SupersededBy, best)
		return "superseded"
	}
	return ""
}

// noteSpare finds the journal's lines that a later one repeats in all but the confidence, as when the Node plugin lowers each at every session.
func (s *sweeper) noteSpare(k *index.Known) {
	lines := linesIn(k, record.Journal)
	for i := 1; i < len(lines); i++ {
		if c, later := lines[i], lines[i-1]; !c.Marker() && c.SameRevision(later) && c.Words == later.Words && c.Anchors == later.Anchors {
			s.spare[xxhash.Sum64(k.Line(c))]++
		}
	}
}

func (s *sweeper) compactJournal() error {
	if len(s.spare) == 0 || s.sandboxed {
		return nil
	}
	s.view.Close()
	return s.sources[record.Journal].Rewrite(func(line []byte) []byte {
		if sum := xxhash.Sum64(line); s.spare[sum] > 0 {
			s.spare[sum]--
			return nil
		}
		return line
	}, nil)
}

func (e *edit) markCleanup() error {
	marker := e.sources[e.target].Sibling(e.project, record.CleanupFile)
	if marker.Err != nil {
		return marker.Err
	}
	var fields store.Object
	if text, err := store.ReadText(marker.Path, store.MaxConfig); err == nil {
		_ = json.Unmarshal([]byte(text), &fields) // a marker that cannot be read holds nothing to keep
	}
	if err := fields.Set("memory_cleanup_at", store.FormatTime(e.env.Now)); err != nil {
		return err
	}
	content, err := store.MarshalFile(fields)
	if err != nil {
		return err
	}
	return store.WriteFile(marker.Path, store.Shared, content)
}
