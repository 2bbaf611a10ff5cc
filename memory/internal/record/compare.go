package record

import (
	"iter"
	"slices"
)

// These compare the files that hold a learning. They take its copies as Fold left them.

// Unjournaled gives the lines of the ledgers and archives that the journal would have to gain, to answer alone as they do together.
func (f *Folded) Unjournaled(copies []Copy) iter.Seq[Copy] {
	return func(yield func(Copy) bool) {
		if f.Forgotten {
			if !slices.ContainsFunc(copies, func(c Copy) bool { return c.Tombstone && c.Source.Journal() }) {
				yield(f.Standing)
			}
			return
		}
		archived := false
		for i, c := range copies {
			first := i == 0 || !c.SameRevision(copies[i-1])
			switch {
			case c.Marker() && !c.spare && !archived:
				// The journal's own marker would have come first, and one with no lines of the learning needs none.
				archived = true
				if c.Source.Archive() && slices.ContainsFunc(copies, func(other Copy) bool { return other.Source.Journal() && other.Revised <= c.Revised }) && !yield(c) {
					return
				}
			case first && !archived && c.Source.Ledger() && !journaled(c, copies[i+1:]) && !yield(c):
				return
			}
		}
	}
}

// journaled reports whether a line is the one that counts among the journal's copies of its revision.
func journaled(line Copy, rest []Copy) bool {
	for _, c := range rest {
		if !c.SameRevision(line) || c.Source.Journal() && (c.Sum == line.Sum || !c.Marker()) {
			return c.SameRevision(line) && c.Sum == line.Sum
		}
	}
	return false
}

// Lacking reports whether a ledger lacks the latest words or the latest standing of a project's learning.
func (f *Folded) Lacking(copies []Copy, ledger Source) bool {
	lacks := func(wanted Copy) bool {
		return !slices.ContainsFunc(copies, func(c Copy) bool {
			return c.Source == ledger && (c.Tombstone || !f.Forgotten && c.SameRevision(wanted))
		})
	}
	return !f.Private && !f.Archived && (lacks(f.Standing) || lacks(f.Texts[0]))
}
