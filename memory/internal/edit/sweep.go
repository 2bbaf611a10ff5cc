package edit

import (
	"strings"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

const archiveFile = record.Folder + "/learnings-archive.jsonl"

// GraceDays is how long an expired learning waits to be renewed before a sweep takes it.
const GraceDays = 14

// Sweep is what a sweep archived, or would.
type Sweep struct {
	Archived []Archived `json:"archived"`
	// Waiting counts the learnings that expired less than GraceDays ago.
	Waiting int      `json:"waiting"`
	Notes   []string `json:"notes,omitempty"`
}

// Archived is one line that was moved to the archive.
type Archived struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
	// Reason is "expired", "pruned" (no confidence is left), "superseded" or "merged" (an older copy).
	Reason string `json:"reason"`
}

// Sweep moves what is of no more use to the archive, and notes the time. A dry run only says what that is.
func (w Writer) Sweep(dryRun bool) (Sweep, error) {
	result := Sweep{Archived: []Archived{}}
	target := record.Target(w.project, record.LearningsFile)
	sweep := func(e *edit) error {
		s := newSweeper(e, &result, dryRun)
		files := record.Files(w.project, record.LearningsFile)
		if own := files[len(files)-1]; own.Path != target.Path {
			if err := e.inCheckout(own, func() error { return s.sweep(own) }); err != nil {
				return err
			}
		}
		return s.sweep(target)
	}
	if dryRun {
		e := &edit{Writer: w, target: target}
		e.learnings, _ = record.ReadLearnings(w.project) // the sweep reads the files again, and reports
		return result, sweep(e)
	}
	notes, err := w.edit(target, func(e *edit) error {
		if err := sweep(e); err != nil {
			return err
		}
		return e.markCleanup()
	})
	result.Notes = notes
	return result, err
}

// identity is what makes two learnings the same one.
type identity struct{ kind, subject string }

func identityOf(l record.Learning) identity {
	return identity{strings.TrimSpace(l.Type), strings.TrimSpace(l.Subject)}
}

type sweeper struct {
	*edit
	result  *Sweep
	dryRun  bool
	current map[string]record.Learning
	best    map[identity]record.Learning
}

func newSweeper(e *edit, result *Sweep, dryRun bool) *sweeper {
	s := &sweeper{edit: e, result: result, dryRun: dryRun, current: map[string]record.Learning{}, best: map[identity]record.Learning{}}
	for _, l := range e.learnings {
		s.current[l.ID] = l
		if l.Confidence > 0 && s.expired(l, 0) && !s.expired(l, GraceDays) {
			result.Waiting++
		}
		if key := identityOf(l); key.subject != "" && s.worth(l) > s.worth(s.best[key]) {
			s.best[key] = l
		}
	}
	return s
}

func (s *sweeper) expired(l record.Learning, grace int) bool {
	return !l.Expires.IsZero() && l.Expires.Add(days(grace)).Before(s.env.Now) && !l.HeldByCode()
}

// worth puts a learning that is in use above any that has expired.
func (s *sweeper) worth(l record.Learning) float64 {
	switch {
	case s.expired(l, GraceDays):
		return 0
	case l.Confidence > record.Floor && !s.expired(l, 0):
		return 1 + l.Confidence
	}
	return l.Confidence
}

// sweep has the archive on the disk before the ledger loses a line.
func (s *sweeper) sweep(file record.File) error {
	plan, err := s.plan(file)
	if err != nil || s.dryRun || len(plan.fates) == 0 {
		return err
	}
	if archive := file.Sibling(s.project, archiveFile); len(plan.archive) > 0 {
		if err := archive.Append(plan.archive...); err != nil {
			return err
		}
		if err := archive.Sync(); err != nil {
			return err
		}
	}
	return file.Rewrite(func(line []byte) []byte {
		fates := plan.fates[string(line)]
		if len(fates) == 0 {
			return line
		}
		plan.fates[string(line)] = fates[1:]
		return fates[0]
	}, nil)
}

func (e *edit) markCleanup() error {
	marker := e.target.Sibling(e.project, record.CleanupFile)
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
