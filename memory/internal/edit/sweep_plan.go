package edit

import (
	"bytes"
	"cmp"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// A plan goes by the text of a line, so it stays right if an editor saves the file meanwhile.
type plan struct {
	archive [][]byte
	// fates maps a swept line to what replaces it: a stub, or nil. A line that repeats has one for each copy.
	fates map[string][][]byte
}

func (s *sweeper) plan(file record.File) (plan, error) {
	var lines [][]byte
	last := map[string]int{}
	err := file.Lines(func(line []byte) {
		if l, err := record.ParseLearning(line); err == nil {
			if l.Replaces(s.current[l.ID]) {
				last[l.ID] = len(lines)
			}
			lines = append(lines, bytes.Clone(line))
		}
	})
	if err != nil {
		return plan{}, err
	}
	// Where another copy of the ledger may still have a retired learning in use, a stub must outweigh it.
	stubs := shared(s.project, file) || s.project.Main != s.project.Root
	p := plan{fates: map[string][][]byte{}}
	for i, line := range lines {
		l, _ := record.ParseLearning(line) // it was read above
		at, counts := last[l.ID]
		if err := s.decide(&p, l, line, counts && at == i, stubs); err != nil {
			return plan{}, err
		}
	}
	return p, nil
}

func (s *sweeper) decide(p *plan, l record.Learning, line []byte, current, stubs bool) error {
	if !current && (s.current[l.ID].Forgotten() || l.Forgotten()) { // a merge brought back what was forgotten
		p.fates[string(line)] = append(p.fates[string(line)], nil)
		return nil
	}
	r, err := parseRecord(l, line)
	if err != nil {
		return err
	}
	reason := s.reason(l, r, current)
	if reason == "" {
		return nil
	}
	r.setTime("_archived_at", s.env.Now)
	r.set("_archive_reason", reason)
	archived, err := r.line()
	if err != nil {
		return err
	}
	var stub []byte
	if stubs && current && reason != "expired" {
		if stub, err = s.stub(l); err != nil {
			return err
		}
	}
	p.archive, p.fates[string(line)] = append(p.archive, archived), append(p.fates[string(line)], stub)
	s.result.Archived = append(s.result.Archived, Archived{l.ID, secret.Mask(l.Subject), reason})
	return nil
}

// reason says why a record goes to the archive, and notes in it what took its place.
// One whose confidence cannot be read is left for a person to mend.
func (s *sweeper) reason(l record.Learning, r *amended, current bool) string {
	best := s.best[identityOf(l)]
	switch {
	case !current:
		r.set("_merged_into", l.ID)
		return "merged"
	case l.Forgotten() || r.has("_archived_at") && l.Insight == "":
		return ""
	case s.expired(l, GraceDays):
		return "expired"
	case l.Confidence == 0 && (l.Flaw != nil || !r.has("confidence")):
		return ""
	case l.Confidence == 0 && r.has(supersededBy):
		return "superseded"
	case l.Confidence == 0:
		return "pruned"
	case best.ID != "" && best.ID != l.ID:
		r.set(supersededBy, best.ID)
		return "superseded"
	}
	return ""
}

// stub keeps the subject, so that it is no tombstone: a later confirmation elsewhere still counts.
func (s *sweeper) stub(l record.Learning) ([]byte, error) {
	r := &amended{id: l.ID, revised: l.Revised}
	r.set("id", l.ID)
	r.set("type", l.Type)
	r.set("subject", cmp.Or(l.Subject, l.ID))
	r.setConfidence(0)
	r.setTime("_archived_at", s.env.Now)
	return r.stamped(s.env.Now)
}
