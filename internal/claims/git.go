package claims

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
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
	ignored := firstIgnored(s.Tree.Root, paths)
	if ignored == "" {
		return nil
	}
	_, err := checkIgnore(s.Dir(), claimsFolder+"/new.json")
	if failed, ok := errors.AsType[*process.GitError](err); !ok || failed.Status != 1 { // the store is ignored too, or in no repository
		return nil
	}
	return &term.Problem{
		What: "git ignores " + ignored + ", but would take the store's copy of its text",
		Next: "quote a file that is committed, or only point at this one with --coarse",
	}
}

// firstIgnored asks each checkout about its own files: one path inside a submodule would fail the whole question.
func firstIgnored(root string, paths []string) string {
	within := map[string][]string{}
	for _, file := range paths {
		outer, rest := cutAtCheckout(root, file)
		within[outer] = append(within[outer], rest)
	}
	if len(within) == 0 {
		return ""
	}
	asked := slices.Sorted(maps.Keys(within))
	if ignored, err := checkIgnore(root, asked...); err == nil {
		return ignored
	}
	for _, outer := range asked {
		if inner := within[outer]; inner[0] != "" {
			if ignored := firstIgnored(filepath.Join(root, outer), inner); ignored != "" {
				return outer + "/" + ignored
			}
		}
	}
	return ""
}

// cutAtCheckout parts a path after the first folder that is a checkout of its own. Without one there is no rest.
func cutAtCheckout(root, file string) (outer, rest string) {
	for at := range occurrences(file, "/") {
		if _, err := os.Lstat(filepath.Join(root, file[:at], ".git")); err == nil {
			return file[:at], file[at+1:]
		}
	}
	return file, ""
}

// checkIgnore returns the first path that git ignores. It fails with status 1 if there is none.
func checkIgnore(dir string, paths ...string) (string, error) {
	listed, err := process.GitReading(context.Background(), dir, time.Minute, "./"+strings.Join(paths, "\x00./"), "check-ignore", "-z", "--stdin")
	first, _, _ := strings.Cut(listed, "\x00")
	return strings.TrimPrefix(first, "./"), err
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
