package claims

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/term"
)

// Head returns the commit that is checked out, or "WORKTREE" where there is none.
func (p Place) Head(ctx context.Context) string {
	head, _ := process.Git(ctx, p.Tree.Root, 2*time.Second, "rev-parse", "--verify", "--quiet", "HEAD") // no git and no commit are alike
	return cmp.Or(strings.TrimSpace(head), "WORKTREE")
}

// ChangedSince returns the files that differ from a revision, and those that git does not track.
func (p Place) ChangedSince(ctx context.Context, revision string) ([]string, error) {
	if strings.HasPrefix(revision, "-") {
		return nil, fmt.Errorf("%q is not a revision", revision)
	}
	untracked, err := process.Git(ctx, p.Tree.Root, time.Minute, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, &term.Problem{What: err.Error(), Next: "check every claim with: " + Command + " check", Err: err}
	}
	changed, err := process.Git(ctx, p.Tree.Root, time.Minute, "diff", "-z", "--name-only", "--no-renames", "--no-ext-diff", "--relative", revision, "--")
	if err != nil {
		return nil, &term.Problem{What: err.Error(), Next: "name a commit, branch or tag; a shallow clone may have to fetch it first", Err: err}
	}
	files := append([]string{}, strings.FieldsFunc(changed+untracked, func(r rune) bool { return r == 0 })...)
	slices.Sort(files)
	return slices.Compact(files), nil
}

// Narrow keeps in a report the claims that touch some files, and their documents. A document
// keeps all its own claims, so that a stamp never drops one from its banner.
func (s *Store) Narrow(r *Report, files []string) {
	changed := map[string]bool{}
	for _, file := range files {
		for ; file != "." && !changed[file]; file = path.Dir(file) { // a coarse anchor may name a folder
			changed[file] = true
		}
	}
	targets := map[string]string{}
	touches := func(file string) bool {
		if targets[file] == "" {
			targets[file] = s.target(file)
		}
		return changed[clean(file)] || changed[targets[file]]
	}
	touched := map[string]bool{}
	r.Verdicts = slices.DeleteFunc(r.Verdicts, func(v *Verdict) bool {
		hit := touches(v.Doc.File) || slices.ContainsFunc(s.evidence(v.Claim), touches) ||
			slices.ContainsFunc(v.Code, func(side Side) bool {
				glob, isGlob := side.selector(globKind)
				return touches(side.File) || isGlob && slices.ContainsFunc(files, func(file string) bool { return matchesAny([]string{glob.Glob}, file) })
			})
		touched[v.DocumentID] = touched[v.DocumentID] || hit
		return !hit
	})
	kept := map[string]bool{}
	for _, d := range r.Documents {
		if touched[d.ID] || touches(d.Path) || changed[s.name(path.Join(documentsFolder, d.ID+".json"))] {
			kept[s.target(d.Path)] = true
		}
	}
	r.Documents = slices.DeleteFunc(r.Documents, func(d *DocumentReport) bool { return !kept[s.target(d.Path)] })
}
