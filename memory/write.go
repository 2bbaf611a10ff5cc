package memory

import (
	"context"
	"time"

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
	// Anchors tie the learning to code. Each is PATH, PATH:L1-L2 or PATH#SYMBOL, from the project's root.
	Anchors []string
	// Supersedes names a learning that this one retires.
	Supersedes string
	// Files are files and folders with which the learning is recalled, whatever they hold.
	Files []string
	// Scope is Project when empty.
	Scope Scope
	// Pinned learnings are given at every start, and never expire.
	Pinned bool
	// Origin says where an imported or a self-made learning is from, and is another for each, as in
	// "mulch:mx-1a2b". The id is made from it, and Files outside the project are dropped.
	Origin string
	// Created is when that source learned it, or zero for now. Its expiry counts from now all the same.
	Created time.Time
	// Session is the one that learned it, where the environment does not say.
	Session string
}

// SaveOptions change how a batch is saved.
type SaveOptions struct {
	// DryRun gives the outcomes, and writes nothing.
	DryRun bool
	// OnlyNew leaves out, as "known", a draft whose Origin or whose type and subject were saved before, in any
	// scope, even if that learning has since been retired or archived. A forgotten one is known by its Origin.
	OnlyNew bool
	// SkipBad gives a draft that cannot be stored the outcome "refused", and the reason in its Notes, where otherwise none would be stored.
	SkipBad bool
}

// Action is what Revise does to a learning.
type Action = edit.Action

// The actions.
const (
	// Confirm anchors the learning to its code as that now stands, or else renews its expiry. Without new words it raises the confidence by 0.15.
	Confirm = edit.Confirm
	// Contradict lowers the confidence by 0.2.
	Contradict = edit.Contradict
	// Edit replaces words or anchors, and leaves the confidence. A new insight is taken to be about the code as it now stands.
	Edit = edit.Edit
	// Retire takes a learning out of use, and keeps its text.
	Retire = edit.Retire
	// Restore brings back one that is retired, doubted, expired or archived.
	Restore = edit.Restore
	// Forget removes the text from every file that holds it, and leaves the id as a tombstone, so that no merge brings it back.
	Forget = edit.Forget
)

// Change is an Action, and for Confirm and Edit what it replaces. An empty field keeps what the learning has.
type Change struct {
	Action                     Action
	Subject, Insight, Evidence string
	// Anchors are given as a Draft's are.
	Anchors []string
	// DropGone lets go of an anchor whose code is gone, which is otherwise an error for Confirm.
	DropGone   bool
	Pin, Unpin bool
}

type (
	// Outcome is a learning as it stands after a change, with Notes on what the writer may not expect.
	Outcome = edit.Outcome
	// Sweep is what a sweep archived, or would.
	Sweep = edit.Sweep
	// Sharing is what Share staged.
	Sharing = edit.Sharing
	// Emptying is what ForgetAll did.
	Emptying = edit.Emptying
)

// What a Draft has when it does not say, and how long a sweep lets an expired learning wait to be renewed.
const (
	DefaultType       = edit.DefaultType
	DefaultConfidence = edit.DefaultConfidence
	GraceDays         = edit.GraceDays
)

// Save stores drafts in one write, with their secrets masked, and returns an Outcome for each. A draft with the scope, type and
// subject of a learning in use confirms that one if it has the same insight, and otherwise replaces its words, which
// stay among its Revisions. Many processes may save at once.
func (s *Store) Save(drafts []Draft, options SaveOptions) ([]Outcome, error) {
	batch := make([]edit.Draft, len(drafts))
	for i, d := range drafts {
		batch[i] = edit.Draft(d)
	}
	return s.writer().Add(batch, edit.Options(options))
}

// Revise changes the learning that ref names: by its id, or else its subject, or else the start of its id.
func (s *Store) Revise(ref string, c Change) (Outcome, error) {
	return s.writer().Revise(ref, edit.Change(c))
}

// ForgetAll forgets every learning of the project, the private ones too. The user's own stay.
func (s *Store) ForgetAll() (Emptying, error) { return s.writer().ForgetAll() }

// Sweep moves the learnings that are of no more use to the archive. A dry run only says which those are.
func (s *Store) Sweep(dryRun bool) (Sweep, error) { return s.writer().Sweep(dryRun) }

// Share makes the project's learnings a tracked file that git merges without conflicts, and stages it.
func (s *Store) Share(ctx context.Context) (Sharing, error) { return s.writer().Share(ctx) }

// TakeIn puts beyond git's reach the saves that a sandbox kept from the journal, and costs one stat when there are none.
// With all it also takes the lines that other programs wrote into a ledger which git does not track. Every write does both.
func (s *Store) TakeIn(all bool) error { return s.writer().TakeIn(all) }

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

func (s *Store) writer() edit.Writer { return edit.NewWriter(s.env()) }
