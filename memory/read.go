package memory

import (
	"errors"
	"fmt"
)

// ErrDamaged means that some of a ledger could not be read. It comes with all the learnings that could.
var ErrDamaged = errors.New("some of the memory could not be read")

// List returns the active learnings, best first: by confidence, which fades with age unless
// the learning's anchored code stands, and with the stale ones last.
func (s *Store) List() ([]Learning, error) {
	return s.read(func(m *View) []Entry { return m.List(false) })
}

// Search returns at most limit active learnings that match the query, best first.
func (s *Store) Search(query string, limit int) ([]Learning, error) {
	return s.read(func(m *View) []Entry { return m.Search(query, limit, false) })
}

func (s *Store) read(choose func(*View) []Entry) ([]Learning, error) {
	m := s.Read()
	defer m.Close()
	var learnings []Learning
	for _, e := range choose(m) {
		learnings = append(learnings, Learning{
			ID: e.ID, Type: e.Type, Subject: e.Subject, Insight: e.Insight, Evidence: e.Evidence, Confidence: e.Confidence,
			Files: e.Files, Created: e.Created, Expires: e.Expires, Freshness: Freshness(e.Freshness), Scope: e.Scope, Pinned: e.Pinned,
		})
	}
	if damage := m.Damage(); damage.Lost() {
		return learnings, fmt.Errorf("%w: %w", ErrDamaged, errors.Join(damage.All()...))
	}
	return learnings, nil
}
