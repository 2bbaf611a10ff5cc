package claims

import (
	"path"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/claims/glob"
)

// Narrow keeps in a report the claims that touch some files, and their documents. A document
// keeps all its own claims, so that a stamp never drops one from its banner.
func (s *Store) Narrow(r *Report, files []string) {
	changed := s.changesOf(files)
	r.Verdicts = slices.DeleteFunc(r.Verdicts, func(v *Verdict) bool { return !changed.touch(v) })
	kept := map[string]bool{}
	for _, d := range r.Documents {
		record := s.name(path.Join(documentsFolder, d.ID+".json"))
		if changed.has(d.Path) || changed.paths[record] || slices.ContainsFunc(d.Verdicts, changed.touch) {
			kept[s.target(d.Path)] = true
		}
	}
	r.Documents = slices.DeleteFunc(r.Documents, func(d *DocumentReport) bool { return !kept[s.target(d.Path)] })
}

// changes is a set of changed files.
type changes struct {
	store *Store
	files []string
	// paths also has their folders, which a coarse anchor may name.
	paths   map[string]bool
	targets map[string]string
}

func (s *Store) changesOf(files []string) changes {
	c := changes{s, files, map[string]bool{}, map[string]string{}}
	for _, file := range files {
		for ; file != "." && !c.paths[file]; file = path.Dir(file) {
			c.paths[file] = true
		}
	}
	return c
}

// has reports whether a file changed, or the one that it is a link to.
func (c changes) has(file string) bool {
	if c.targets[file] == "" {
		c.targets[file] = c.store.target(file)
	}
	return c.paths[clean(file)] || c.paths[c.targets[file]]
}

func (c changes) touch(v *Verdict) bool {
	return c.has(v.Doc.File) || slices.ContainsFunc(v.Code, c.touchSide) || slices.ContainsFunc(c.store.evidence(v.Claim), c.has)
}

func (c changes) touchSide(side Side) bool {
	pattern, isGlob := side.Glob()
	return c.has(side.File) || isGlob && slices.ContainsFunc(c.files, func(file string) bool { return glob.MatchAny([]string{pattern}, file) })
}
