package memory

import (
	"context"
	"fmt"

	"github.com/sessionorchestrator/session-orchestrator/memory/internal/edit"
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
	// Files are files and folders with which the learning is recalled, whatever they hold.
	Files []string
}

// SaveOptions change how a batch is saved.
type SaveOptions struct{}

// Action is what Revise does to a learning.
type Action string

// The actions.
const (
	// Confirm raises the confidence by 0.15, and anchors the learning to its code as that now stands, or else renews its expiry.
	Confirm Action = "confirm"
	// Contradict lowers the confidence by 0.2.
	Contradict Action = "contradict"
	// Retire takes a learning out of use, and keeps its text.
	Retire Action = "retire"
	// Forget removes the text from every file that holds it, and leaves the id as a tombstone, so that no merge brings it back.
	Forget Action = "forget"
)

// Change is an Action, and for Confirm what else it replaces. An empty field keeps what the learning has.
type Change struct {
	Action            Action
	Insight, Evidence string
	// Anchors are given as a Draft's are.
	Anchors []string
	// DropGone lets go of an anchor whose code is gone, which is otherwise an error.
	DropGone bool
}

type (
	// Outcome is a learning as it stands after a change, with Notes on what the writer may not expect.
	Outcome = edit.Outcome
	// Sweep is what a sweep archived, or would.
	Sweep = edit.Sweep
	// Sharing is what Share staged.
	Sharing = edit.Sharing
)

// What a Draft has when it does not say, and how long a sweep lets an expired learning wait to be renewed.
const (
	DefaultType       = edit.DefaultType
	DefaultConfidence = edit.DefaultConfidence
	GraceDays         = edit.GraceDays
)

// Save stores drafts, with their secrets masked, and returns an Outcome for each. A draft with the type
// and subject of a known learning confirms that one, in the new words. Many processes may save at once.
func (s *Store) Save(drafts []Draft, _ SaveOptions) ([]Outcome, error) {
	batch := make([]edit.Draft, len(drafts))
	for i, d := range drafts {
		batch[i] = edit.Draft(d)
	}
	return write(s, func(w edit.Writer) ([]Outcome, error) { return w.Add(batch...) })
}

// Revise changes the learning whose id is, or starts with, ref.
func (s *Store) Revise(ref string, c Change) (Outcome, error) {
	return write(s, func(w edit.Writer) (Outcome, error) {
		switch c.Action {
		case Confirm:
			return w.Confirm(ref, edit.Revision{Insight: c.Insight, Evidence: c.Evidence, Anchors: c.Anchors, DropGone: c.DropGone})
		case Contradict:
			return w.Contradict(ref)
		case Retire:
			return w.Retire(ref)
		case Forget:
			return w.Forget(ref)
		}
		return Outcome{}, fmt.Errorf("%q is no action on a learning", c.Action)
	})
}

// Sweep moves the learnings that are of no more use to the archive. A dry run only says which those are.
func (s *Store) Sweep(dryRun bool) (Sweep, error) {
	return write(s, func(w edit.Writer) (Sweep, error) { return w.Sweep(dryRun) })
}

// Share makes this checkout's learnings a tracked file that git merges without conflicts, and stages it.
func (s *Store) Share(ctx context.Context) (Sharing, error) {
	return write(s, func(w edit.Writer) (Sharing, error) { return w.Share(ctx) })
}

// Add is Save for one draft, and returns its id.
func (s *Store) Add(d Draft) (id string, err error) {
	outcomes, err := s.Save([]Draft{d}, SaveOptions{})
	if err != nil {
		return "", err
	}
	return outcomes[0].ID, nil
}

// Confirm is Revise with that Action alone.
func (s *Store) Confirm(id string) error { return s.act(id, Confirm) }

// Contradict is Revise with that Action alone.
func (s *Store) Contradict(id string) error { return s.act(id, Contradict) }

// Forget is Revise with that Action alone.
func (s *Store) Forget(id string) error { return s.act(id, Forget) }

func (s *Store) act(ref string, action Action) error {
	_, err := s.Revise(ref, Change{Action: action})
	return err
}

func write[Result any](s *Store, change func(edit.Writer) (Result, error)) (none Result, err error) {
	env := s.env()
	found, ok := env.Project()
	if !ok {
		return none, ErrNoProject
	}
	return change(edit.NewWriter(found, env))
}
