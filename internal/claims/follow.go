package claims

import (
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

// follow looks in other files for the sides that a file no longer has. If that file is gone and half of them
// are in one other, it returns that as its new name, and the sides that were found nowhere are judged there.
func (s *Store) follow(path string, r *reading, gone bool) (renamed *file) {
	var lost []*Side
	files, holds := map[string]*file{}, map[string]int{}
	for _, side := range r.followed {
		q, precise := side.quote()
		if !precise || !side.State.stale() || !gone && side.role == docRole {
			continue
		}
		to, found := s.checker.Follow(path, q, side.role == docRole)
		if found = found && (side.role == codeRole || !s.standsApart(to, side.Text())); found && files[to] == nil {
			files[to], _ = s.read(to) // one that cannot be read holds nothing
		}
		if !found || files[to] == nil || !side.seekIn(files[to]) {
			lost = append(lost, side)
		} else if holds[to]++; gone && renamed == nil && 2*holds[to] >= len(r.followed) {
			renamed = files[to]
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
