package project

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/cache"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
)

// BranchFiles returns the files that the commits of this branch have changed, the latest first, and none on a
// main branch. Git is asked once for each state of the branches; the answer is kept at cachePath, unless that is empty.
func (p Project) BranchFiles(cachePath string) []string {
	mains, branch := []string{"main", "master", "trunk"}, p.Branch()
	if branch == "" || slices.Contains(mains, branch) {
		return nil
	}
	if kept, ok := cache.Derived(cachePath).Load(); ok {
		return strings.FieldsFunc(kept, func(r rune) bool { return r == '\n' })
	}
	bases := []string{"refs/remotes/origin/HEAD"}
	for _, name := range mains {
		bases = append(bases, "refs/heads/"+name, "refs/remotes/origin/"+name)
	}
	began := time.Now()
	files, err := p.changedBeyond(bases)
	if err != nil {
		return nil // they only improve an order, and the next start asks again
	}
	paths := []string{filepath.Join(p.GitDir, "HEAD")}
	for _, name := range append(bases, "refs/heads/"+branch, "packed-refs") {
		paths = append(paths, filepath.Join(p.CommonDir, name))
	}
	cache.Derived(cachePath).Save(strings.Join(files, "\n"), paths, began)
	return files
}

func (p Project) changedBeyond(bases []string) (files []string, err error) {
	const limit, mostFiles = 1500 * time.Millisecond, 200
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	existing, err := process.Git(ctx, p.Root, limit, append([]string{"for-each-ref", "--format=%(objectname)"}, bases...)...)
	if existing == "" {
		return nil, err
	}
	log := []string{"log", "-z", "--name-only", "--format=", "--no-renames", "--no-merges", "--no-show-signature", "--max-count=100", "HEAD", "--not"}
	output, err := process.Git(ctx, p.Root, limit, slices.Concat(log, strings.Fields(existing), []string{"--"})...)
	for file := range strings.SplitSeq(output, "\x00") {
		if file != "" && len(files) < mostFiles && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files, err
}
