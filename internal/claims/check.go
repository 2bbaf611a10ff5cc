package claims

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims/banner"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims/selector"
)

// Report is what a check found.
type Report struct {
	// Verdicts are in the order of the store, and Documents by path.
	Verdicts  []*Verdict
	Documents []*DocumentReport
	// consulted names each file of the tree on which the report depends.
	consulted []string
}

// DocumentReport is one document with all its claims, and what a stamp did to it.
type DocumentReport struct {
	*Document
	Verdicts []*Verdict
	Stamped  bool
	Tampered bool

	// Action is empty without a stamp, and then Skipped may say why there was none.
	Action  banner.Action
	Skipped error
	// Status is what the front matter now says.
	Status string
}

// Suspects returns the claims that belong in the document's banner.
func (d *DocumentReport) Suspects() []*Verdict {
	return slices.DeleteFunc(slices.Clone(d.Verdicts), func(v *Verdict) bool { return v.Suspicion() == "" })
}

// Current reports whether the document can be trusted as it stands.
func (d *DocumentReport) Current() bool { return len(d.Suspects()) == 0 && d.mark() == "" }

// rename leaves the store's own record as it is.
func (d *DocumentReport) rename(path string) {
	renamed := *d.Document
	d.Document, renamed.Path = &renamed, path
	for _, v := range d.Verdicts {
		v.Document = d.Document
	}
}

// Check works out every verdict. It writes nothing, and runs nothing.
func (s *Store) Check(now time.Time) *Report {
	return s.check(now, func(*Document) bool { return true })
}

// CheckDocument is Check for the document at a path. The report has no document if the store has none.
func (s *Store) CheckDocument(now time.Time, path string) *Report {
	same := s.sameFile(path)
	r := s.check(now, func(d *Document) bool { return same(d.Path) || !s.isFile(clean(d.Path)) }) // which may have been renamed to it
	r.Documents = slices.DeleteFunc(r.Documents, func(d *DocumentReport) bool { return !same(d.Path) })
	r.Verdicts = slices.DeleteFunc(r.Verdicts, func(v *Verdict) bool { return !same(v.Document.Path) })
	return r
}

func (s *Store) check(now time.Time, wanted func(*Document) bool) *Report {
	report, work := &Report{}, readings{}
	documents := map[string]*DocumentReport{}
	consider := func(d *Document) {
		documents[d.ID] = nil // known, but not wanted
		if wanted(d) {
			documents[d.ID] = &DocumentReport{Document: d}
			report.Documents = append(report.Documents, documents[d.ID])
			work.of(d.Path)
		}
	}
	for _, d := range s.documents.all {
		consider(d)
	}
	for _, c := range s.claims.all {
		if _, known := documents[c.DocumentID]; !known { // its record was lost, which must not lift the gate
			consider(&Document{ID: c.DocumentID, Path: c.Anchor.Doc.File, Lifecycle: Active})
		}
		if d := documents[c.DocumentID]; d != nil {
			v := s.begin(c, d.Document, work)
			d.Verdicts, report.Verdicts = append(d.Verdicts, v), append(report.Verdicts, v)
		}
	}
	report.consulted = s.perform(work)
	for _, v := range report.Verdicts {
		v.conclude(now, s.evidence(v.Claim), work)
		for _, side := range append([]Side{v.Doc}, v.Code...) {
			if work[clean(side.File)] == nil && side.Line > 0 {
				report.consulted = append(report.consulted, side.File)
			}
		}
	}
	for _, d := range report.Documents {
		read := work.of(d.Path)
		if read.renamed != "" && slices.ContainsFunc(d.Verdicts, func(v *Verdict) bool { return v.Doc.File == read.renamed }) {
			d.rename(read.renamed)
		}
		d.Stamped, d.Tampered = read.stamped, read.tampered && !s.pristine(d.Document)
	}
	slices.SortStableFunc(report.Documents, func(a, b *DocumentReport) int { return cmp.Compare(a.Path, b.Path) })
	return report
}

// judge returns the verdict of one claim.
func (s *Store) judge(c *Claim, now time.Time) *Verdict {
	work := readings{}
	v := s.begin(c, cmp.Or(s.documents.byID[c.DocumentID], &Document{Lifecycle: Active}), work)
	s.perform(work)
	v.conclude(now, s.evidence(c), work)
	return v
}

// A reading is all that is wanted of one file, so that it is read once and then let go.
type reading struct {
	sides []*Side
	// followed are those of them to look for in other files too.
	followed   []*Side
	wantHashes bool

	hashes            []string
	stamped, tampered bool
	// renamed is the file's new path, if it has one.
	renamed string
}

type readings map[string]*reading

func (r readings) of(path string) *reading {
	path = clean(path)
	if r[path] == nil {
		r[path] = &reading{}
	}
	return r[path]
}

// begin starts a claim's verdict, and notes what must be read for it.
func (s *Store) begin(c *Claim, d *Document, work readings) *Verdict {
	v := &Verdict{Claim: c, Document: d, Proposition: s.propositions.byID[c.PropositionID], Code: make([]Side, len(c.Anchor.Code))}
	want := func(side *Side, b selector.Bundle, as role) {
		*side = Side{Bundle: b, State: Unchanged, role: as}
		if as == codeRole {
			side.twins = c.twins()
		}
		side.compared, _ = b.Quote()
		if _, isGlob := b.Glob(); !isGlob || b.Text() != "" {
			read := work.of(b.File)
			if read.sides = append(read.sides, side); c.Enforcement != Retired {
				read.followed = append(read.followed, side)
			}
		}
	}
	want(&v.Doc, c.Anchor.Doc, docRole)
	for i, b := range c.Anchor.Code {
		want(&v.Code[i], b, codeRole)
	}
	if c.aboutBehavior() {
		v.Behavior = Unverified
	}
	for _, path := range s.evidence(c) {
		work.of(path).wantHashes = true
	}
	return v
}

// perform does the readings, and returns their paths.
func (s *Store) perform(work readings) []string {
	paths := slices.Sorted(maps.Keys(work))
	inParallel(len(paths), func(i int) { s.fill(paths[i], work[paths[i]]) })
	return paths
}

func (s *Store) fill(path string, r *reading) {
	f, unreadable := s.read(path)
	if unreadable == nil {
		if merged, _ := banner.Merged(path, f.Raw(), s.config.Nonce); merged != f.Raw() { // as a stamp will leave it
			f = fileOf(path, merged, s.config.Nonce)
		}
	}
	slices.SortFunc(r.sides, func(a, b *Side) int { // so that units are counted once
		first, _ := a.Position()
		second, _ := b.Position()
		return cmp.Compare(first, second)
	})
	for _, side := range r.sides {
		switch _, precise := side.Quote(); {
		case precise && unreadable == nil:
			*side = f.find(side.Bundle, side.twins, side.role)
		case precise:
			side.Err = unreadable
		case unreadable != nil: // a coarse anchor may name a folder, or a file of any size
			_, side.Err = s.stat(path)
		}
		if side.Err != nil {
			side.State = Orphaned
		}
	}
	if gone := store.Missing(unreadable); gone || unreadable == nil {
		if renamed := s.follow(path, r, gone); renamed != nil {
			f, r.renamed = renamed, renamed.path
		}
	}
	if f != nil {
		r.stamped, r.tampered = f.Stamped(), f.Tampered()
		if r.wantHashes {
			r.hashes = f.hashes()
		}
	}
}

func (v *Verdict) conclude(now time.Time, evidence []string, work readings) {
	ttl, expires := store.ParseTime(v.TTL)
	if expires && !ttl.After(now) {
		v.Expired = true
		v.remarks = append(v.remarks, "it expired at "+v.TTL)
	}
	if v.Behavior != "" {
		v.weigh(evidence, work)
	}
}

// sameFile returns a test for the paths that lead where this one does, as CLAUDE.md often does to AGENTS.md.
func (s *Store) sameFile(path string) func(other string) bool {
	target := s.target(path)
	return func(other string) bool { return s.target(other) == target }
}

// target returns a path with its links followed, as far as they stay in the tree.
func (p Place) target(path string) string {
	path = clean(path)
	if resolved, err := p.Tree.Resolve(path); err == nil {
		if rel, ok := p.Tree.Rel(p.Tree.Root, resolved); ok {
			return rel
		}
	}
	return path
}
