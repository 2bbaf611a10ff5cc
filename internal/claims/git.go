package claims

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

// Head returns the commit that is checked out, or "WORKTREE" where there is none.
func (p Place) Head(ctx context.Context) string {
	head, _ := process.Git(ctx, p.Tree.Root, 2*time.Second, "rev-parse", "--verify", "--quiet", "HEAD") // no git and no commit are alike
	return cmp.Or(strings.TrimSpace(head), "WORKTREE")
}

// refuseIgnored keeps the text of a file that git ignores, such as .env, out of a store that git would take.
func (s *Store) refuseIgnored() error {
	var paths []string
	for _, f := range s.files {
		if f.quoted {
			paths = append(paths, s.target(f.path))
		}
	}
	ignored := func(paths ...string) string {
		for i, path := range paths {
			paths[i] = "./" + path
		}
		listed, _ := process.Git(context.Background(), s.Tree.Root, time.Minute, append([]string{"-c", "core.quotePath=false", "check-ignore", "--"}, paths...)...) // fails if none is
		first, _, _ := strings.Cut(listed, "\n")
		return strings.TrimPrefix(first, "./")
	}
	folder, inTree := s.Tree.Rel(s.Tree.Root, s.Dir())
	slices.Sort(paths)
	for some := range slices.Chunk(paths, 100) {
		if path := ignored(some...); path != "" && inTree && ignored(folder+"/"+claimsFolder+"/new.json") == "" {
			return &term.Problem{
				What: "git ignores " + path + ", but would take the store's copy of its text",
				Next: "quote a file that is committed, or only point at this one with --coarse",
			}
		}
	}
	return nil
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
