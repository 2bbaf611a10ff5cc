package index

import (
	"cmp"
	"iter"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// Editor is what a writer needs of a Memory. It is apart, since a Memory's own methods are public.
type Editor struct{ *Memory }

// Sources are the files.
func (x Editor) Sources() *record.Sources { return &x.sources }

// Waiting are the files of record.Waiting.
func (x Editor) Waiting() record.Saves { return x.waiting }

// Append runs write, which only appends to a source, so that the index follows at the cost of those lines.
func (x Editor) Append(source record.Source, write func() error) error {
	return x.chain.Append(int(source), write)
}

// Survey is the function of that name, for a view that is open.
func (x Editor) Survey() Overview { return x.overview(x.config.SurfaceTopN) }

// Any reports whether a learning has any of the flags. It reads nothing.
func (x Editor) Any(flags Flags) bool { return x.count(flags) > 0 }

// Each gives the learnings with any of the flags, or with 0 all, in the order of their lines.
func (x Editor) Each(flags Flags) iter.Seq[*Known] {
	type placed struct {
		position uint64
		doc      int
	}
	var found []placed
	if flags == 0 || x.Any(flags) {
		for doc, r := range x.all() {
			if flags == 0 || r.is(flags) {
				found = append(found, placed{r.Position(), doc})
			}
		}
	}
	slices.SortFunc(found, func(a, b placed) int { return cmp.Compare(a.position, b.position) })
	return func(yield func(*Known) bool) {
		for _, at := range found {
			if k := x.known(at.doc); k != nil && !yield(k) {
				return
			}
		}
	}
}

func (x Editor) allKnown(docs []int) (all []*Known) {
	for _, doc := range docs {
		if k := x.known(doc); k != nil {
			all = append(all, k)
		}
	}
	return all
}

// Reworded are the journal's lines without an id that a hand has since changed in the ledger.
func (x Editor) Reworded() []*Known { return x.allKnown(x.reworded) }

// WithSubject returns the learnings that have or had a subject, in any case.
func (x Editor) WithSubject(subject string) []*Known {
	return x.allKnown(x.labelled(subjectKey(subject)))
}

// Has reports whether an id was ever used in a scope.
func (x Editor) Has(id string, scope record.Scope) bool {
	_, ok := x.withKey(keyOf(id, scope == record.User))
	return ok
}

// Resolve is Find for a change, and also finds an archived learning. With idle it prefers one that is not active.
func (x Editor) Resolve(ref string, idle bool) (*Known, error) {
	doc, err := x.resolve(ref, idle)
	if err != nil {
		return nil, err
	}
	if k := x.known(doc); k != nil {
		return k, nil
	}
	return nil, Unknown(ref)
}

// Here returns the text of a learning that is true of this checkout.
func (x Editor) Here(k *Known) record.Copy { return x.textHere(k) }
