package record

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// Version is what choosing among the revisions of one learning needs to know of a line. It has no text.
type Version struct {
	Confidence                            float64
	Revised, Created, Reinforced, Expires int64
	// worded and weighed are when the words, and when the confidence, were last set.
	worded, weighed int64
	// These are hashes. Anchors is 0 unless the learning is held by code.
	Words, Anchors, first, lineage uint32
	Traits
}

// Traits are a line's facts that are true or false.
type Traits struct {
	Tombstone, Pinned, Unnamed, SetupFix bool
	// Watched says that the learning names something that existed in the project.
	Watched bool
	private bool
	// archived says that a sweep took this revision, and spare that it took it only as an older copy.
	archived, spare, restored bool
	// Stub is what a sweep leaves of a retired learning, which has no words of its own.
	Stub bool
	// vouched means that worded is from a lineage, and not just the time of the revision.
	vouched bool
}

// SetupFix is the type of the learnings that say which command works here.
const SetupFix = "setup-fix"

// Version returns the line's.
func (l *Learning) Version() Version {
	v := Version{
		Confidence: l.Confidence, Revised: Milliseconds(l.Revised),
		Created: Milliseconds(l.Created), Reinforced: Milliseconds(l.Reinforced), Expires: Milliseconds(l.Expires),
		Words: wordsOf(l), Traits: l.traits,
	}
	v.Tombstone, v.Pinned, v.Unnamed, v.SetupFix = l.Forgotten(), l.Pinned, l.Unnamed, l.Type == SetupFix
	v.Watched = len(l.Watches()) > 0
	v.worded, v.weighed = v.Revised, v.Revised
	if l.HeldByCode() {
		v.Anchors = hashOf(string(l.Anchors))
	}
	if l.lineage != "" {
		found := readLineage(l.lineage)
		v.lineage, v.first = hashOf(string(found.encode())), found.first
		if v.vouched = found.words == v.Words; v.vouched {
			v.worded = min(found.worded, v.Revised)
		}
		if found.revised == v.Revised {
			v.weighed = min(found.weighed, v.Revised)
		}
	}
	return v
}

// Place is where a line is.
type Place struct {
	Offset, Length uint32
	Source         Source
}

// Position orders lines: of two copies of one revision, the later counts.
func (p Place) Position() uint64 { return uint64(p.Source)<<32 | uint64(p.Offset) }

// PlaceSize is how many bytes AppendTo adds.
const PlaceSize = 9

// AppendTo encodes the place for an index.
func (p Place) AppendTo(encoded []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(encoded, p.Offset), p.Length), byte(p.Source))
}

// PlaceAt decodes one.
func PlaceAt(encoded []byte) Place {
	return Place{binary.LittleEndian.Uint32(encoded), binary.LittleEndian.Uint32(encoded[4:]), Source(encoded[8])}
}

// Copy is one line of one file.
type Copy struct {
	*Version
	Place
	// Sum is the same for a ledger's line and the journal's copy of it.
	Sum uint64
	// Worded is when the words were chosen, as far as all the learning's lines tell.
	Worded int64
}

// Marker reports whether the line says that its revision, and all before it, are archived.
func (c Copy) Marker() bool {
	return !c.restored && (c.Source.Archive() || c.archived && !c.Source.Ledger())
}

// SameRevision is true also where one of the two was edited by hand.
func (c Copy) SameRevision(other Copy) bool {
	return c.Revised == other.Revised && c.lineage == other.lineage
}

// maxTexts bounds the anchors that one stale learning can make us check.
const maxTexts = 12

// Folded is what the lines of one learning come to. Words and confirmations are revised apart, so
// they may be on different lines, and which words are true may depend on the checkout.
type Folded struct {
	// Standing has the confidence. For a learning that is Forgotten or Archived, it is the line that says so.
	Standing Copy
	// Texts have the words and the anchors: the latest first, and then older ones for other code.
	Texts []Copy
	// Current has one copy of each revision that is not archived.
	Current []Copy
	// Revised is the time of the latest revision.
	Revised                      int64
	Forgotten, Archived, Private bool
}

// Fold sorts the copies of one learning, of which there is at least one, and reuses f's slices.
func (f *Folded) Fold(copies []Copy) {
	slices.SortFunc(copies, func(a, b Copy) int {
		return cmp.Or(cmp.Compare(b.Revised, a.Revised), cmp.Compare(a.lineage, b.lineage), cmp.Compare(b.Position(), a.Position()))
	})
	*f = Folded{Texts: f.Texts[:0], Current: f.Current[:0], Revised: copies[0].Revised}
	var tombstone, marker Copy
	for _, c := range copies {
		f.Private = f.Private || c.private && c.Source.Journal()
		switch {
		case c.Tombstone && tombstone.Version == nil:
			tombstone = c
		case c.Marker() && !c.spare && marker.Version == nil:
			marker = c
		}
	}
	for _, c := range copies {
		archived := marker.Version != nil && (c.Revised < marker.Revised || c.Revised == marker.Revised && !c.Source.Ledger())
		if !c.Marker() && !archived && (len(f.Current) == 0 || !c.SameRevision(f.Current[len(f.Current)-1])) {
			f.Current = append(f.Current, c)
		}
	}
	switch {
	case tombstone.Version != nil: // whenever it was, since a merge may bring a copy that was revised elsewhere afterwards
		f.Forgotten, f.Current = true, append(f.Current[:0], tombstone)
	case len(f.Current) == 0:
		f.Archived, f.Standing = true, cmp.Or(marker, copies[0])
		f.Texts = append(f.Texts, f.Standing)
		return
	}
	f.Standing = slices.MaxFunc(f.Current, func(a, b Copy) int { return cmp.Or(cmp.Compare(a.weighed, b.weighed), later(a, b)) })
	f.chooseTexts()
}

func later(a, b Copy) int {
	return cmp.Or(cmp.Compare(a.Revised, b.Revised), cmp.Compare(a.Position(), b.Position()))
}

func (f *Folded) chooseTexts() {
	var firsts []uint32
	for _, c := range f.Current {
		if c.first != 0 && len(firsts) < maxTexts && !slices.Contains(firsts, c.first) {
			firsts = append(firsts, c.first)
		}
	}
	for i := range f.Current {
		c := &f.Current[i]
		// A writer who knows no lineage may have confirmed, at any time, the words that all began with.
		if c.Worded = c.worded; c.lineage == 0 && slices.Contains(firsts, c.Words) {
			c.Worded = Never
		}
	}
	slices.SortFunc(f.Current, func(a, b Copy) int {
		return cmp.Or(ifTrue(a.Stub)-ifTrue(b.Stub), cmp.Compare(b.Worded, a.Worded), ifTrue(b.edited(firsts))-ifTrue(a.edited(firsts)), later(b, a))
	})
	for _, c := range f.Current {
		if len(f.Texts) == 0 || len(f.Texts) < maxTexts && f.forOtherCode(c) {
			f.Texts = append(f.Texts, c)
		}
	}
}

// forOtherCode reports whether an older revision could be true where none of the texts so far is.
func (f *Folded) forOtherCode(c Copy) bool {
	if latest := f.Texts[0]; latest.Anchors == 0 {
		return latest.Watched && c.Watched && c.Anchors == 0 && !slices.ContainsFunc(f.Texts, func(text Copy) bool { return text.Words == c.Words })
	}
	return !c.Stub && !slices.ContainsFunc(f.Texts, func(text Copy) bool { return text.Anchors == c.Anchors })
}

// edited reports whether the words were put into the line by hand, which leaves its time as it was.
func (c Copy) edited(firsts []uint32) bool {
	return !c.vouched && (c.lineage != 0 || !slices.Contains(firsts, c.Words))
}

func ifTrue(fact bool) int {
	if fact {
		return 1
	}
	return 0
}

// Unarchived returns the copies as they would be had no sweep been, for one that is to be restored.
func Unarchived(copies []Copy) (plain []Copy) {
	for _, c := range copies {
		version := *c.Version
		version.restored, c.Version = true, &version
		plain = append(plain, c)
	}
	return plain
}

// Joined is what the learning is where text is true: those words and anchors, with the latest standing.
func (f *Folded) Joined(text Copy) Version {
	v, standing := *text.Version, f.Standing
	v.Confidence, v.Pinned, v.Reinforced = standing.Confidence, standing.Pinned, max(v.Reinforced, standing.Reinforced)
	if standing.Anchors == 0 && v.Anchors == 0 && (standing.Expires == Never || v.Expires != Never && standing.Expires > v.Expires) {
		v.Expires = standing.Expires
	}
	return v
}

// JoinedLine is Joined for the lines themselves.
func (f *Folded) JoinedLine(id string, text Copy, textLine, standingLine []byte) []byte {
	joined, v := Amend(id, textLine), f.Joined(text)
	joined.take(Amend(id, standingLine), "confidence", "pinned", SupersededBy)
	if v.Reinforced != text.Reinforced {
		joined.SetTime("last_reinforced", timeAt(v.Reinforced))
	}
	if v.Expires != text.Expires {
		joined.SetTime("expires_at", timeAt(v.Expires))
	}
	line, _ := joined.fields.MarshalJSON() // both lines were parsed before
	return line
}
