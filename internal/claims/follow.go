package claims

import (
	"cmp"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// ownAttrs is the key of what we keep among a claim's attrs.
const ownAttrs = "session-orchestrator"

// twins is what the selectors do not tell of a claim's code: that there were other copies, which
// must not be taken for it once it is gone. Most claims have none, and then nothing is stored.
type twins struct {
	Copies  int  `json:"copies,omitempty"`  // in its own file
	Twinned bool `json:"twinned,omitempty"` // in another file of its folder
}

func (c *Claim) twins() (t twins) {
	if stored := c.Attrs.Get(ownAttrs); stored != nil {
		_ = store.UnmarshalFile("", stored, &t) // without them a claim is judged as one that Hibi wrote
	}
	return t
}

// noteTwins looks for copies of a claim's code as it now stands.
func (s *Store) noteTwins(c *Claim) {
	var found twins
	for _, b := range c.Anchor.Code {
		q, precise := b.Quote()
		if f, err := s.held(clean(b.File)); precise && err == nil {
			if copies := f.find(b, twins{}, codeRole).copies; copies > 1 {
				found.Copies = copies
			}
			found.Twinned = found.Twinned || s.checker.Twinned(f.path, q)
		}
	}
	if c.Attrs.Delete(ownAttrs); found != (twins{}) {
		_ = c.Attrs.Set(ownAttrs, found) // a number and a flag always encode
	}
}

// follow looks in other files for the sides that a file no longer has. If that file is gone, it
// returns the one that it became, in which the sides that were found nowhere are then judged.
func (s *Store) follow(path string, r *reading, gone bool) (renamed *file) {
	var lost []*Side
	for _, side := range r.followed {
		if q, precise := side.quote(); precise && side.State.stale() && (gone || side.role == codeRole) {
			to, found := s.checker.Follow(path, q, side.role == docRole)
			if !found || side.role == docRole && s.standsApart(to, side.Text()) {
				lost = append(lost, side)
			} else if f, err := s.read(to); err == nil && side.seekIn(f) && gone {
				renamed = cmp.Or(renamed, f)
			}
		}
	}
	for _, side := range lost {
		if renamed != nil {
			side.seekIn(renamed)
		}
	}
	return renamed
}

// standsApart reports whether a file that has a lost sentence is plainly another document: one that replaces some, or has a claim on it.
func (s *Store) standsApart(path, sentence string) bool {
	d := s.documents.byID[documentID(path)]
	return d != nil && (len(d.Edges) > 0 || slices.ContainsFunc(s.claims.all, func(c *Claim) bool {
		return c.DocumentID == d.ID && oneLine(c.Anchor.Doc.Text()) == oneLine(sentence)
	}))
}

// seekIn judges a side by another file, and reports whether anything of it is there.
func (side *Side) seekIn(f *file) bool {
	b := side.Bundle
	b.File = f.path
	found := f.find(b, side.twins, side.role)
	if found.State == Orphaned {
		return false
	}
	if *side = found; side.State == Unchanged {
		side.State = Moved
	}
	return true
}
