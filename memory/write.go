package memory

import (
	"github.com/sessionorchestrator/session-orchestrator/internal/learn"
)

// Draft is a learning to be added. Subject and Insight are required.
type Draft struct {
	// Type is "note" when empty.
	Type     string
	Subject  string
	Insight  string
	Evidence string
	// Confidence is at most 1, and 0.5 when zero.
	Confidence float64
	// Anchors tie the learning to code. Each is PATH or PATH:L1-L2, from the project's root.
	Anchors []string
	// Supersedes is the id of a learning that this one retires.
	Supersedes string
}

// Add stores a learning, with its secrets masked, and returns its id. A draft with the type and
// subject of a known learning confirms that one, in the new words. Many processes may add at once.
func (s *Store) Add(d Draft) (id string, err error) {
	draft := learn.Draft{Type: d.Type, Subject: d.Subject, Insight: d.Insight, Evidence: d.Evidence, Anchors: d.Anchors, Supersedes: d.Supersedes}
	if d.Confidence != 0 {
		draft.Confidence = &d.Confidence
	}
	return s.write(func(w learn.Writer) (learn.Outcome, error) { return w.Add(draft) })
}

// Confirm raises a learning's confidence by 0.15, and anchors it to its code as that now
// stands, or else renews its expiry. As for Contradict and Forget, the start of an id is enough.
func (s *Store) Confirm(id string) error {
	_, err := s.write(func(w learn.Writer) (learn.Outcome, error) { return w.Confirm(id, learn.Revision{}) })
	return err
}

// Contradict lowers a learning's confidence by 0.2.
func (s *Store) Contradict(id string) error {
	_, err := s.write(func(w learn.Writer) (learn.Outcome, error) { return w.Contradict(id) })
	return err
}

// Forget removes a learning's text from every file that holds it, and leaves
// its id as a tombstone, so that no merge brings it back.
func (s *Store) Forget(id string) error {
	_, err := s.write(func(w learn.Writer) (learn.Outcome, error) { return w.Forget(id) })
	return err
}

func (s *Store) write(change func(learn.Writer) (learn.Outcome, error)) (id string, err error) {
	env := s.env()
	found, ok := env.Project()
	if !ok {
		return "", ErrNoProject
	}
	outcome, err := change(learn.NewWriter(found, env))
	if err != nil {
		return "", err
	}
	return outcome.ID, nil
}
