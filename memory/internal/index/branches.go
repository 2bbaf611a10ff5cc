package index

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/cache"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// Bounds of the search in other branches. docs/reference/learnings.md states them.
const (
	maxBranches = 20
	maxCommits  = 30
	// gitTime is what one reading may spend on git. What it finds out is kept, so the next one gets further.
	gitTime     = time.Second
	maxVerdicts = 4096
)

// branches tells code that has changed from code that this checkout has yet to get. Git is asked only
// about an anchor that does not hold, in a clone with another branch, and once for each state of its branches.
type branches struct {
	project project.Project
	// state changes with any branch. It is empty if there is no other.
	state     string
	worktrees []record.Worktree
	tips      []string
	spent     time.Duration

	verdicts cache.Facts
}

// code is what an anchor or a name stands for: its file, what tells it from other code there, and the test of a version of that file.
type code struct {
	path, mark string
	in         func(text string) bool
}

// elsewhere reports whether some of a learning's anchored code is only on another live branch.
func (m *Memory) elsewhere(s served) bool {
	for i, a := range s.anchors {
		if s.results[i].State.Stale() && a.Fingerprint != "" && m.onlyElsewhere(code{a.Path, a.Fingerprint, func(text string) bool { return a.In(text).Fresh() }}) {
			return true
		}
	}
	return false
}

func (m *Memory) onlyElsewhere(c code) bool {
	if m.project.GitDir == "" {
		return false
	}
	if m.branches == nil {
		m.branches = openBranches(m.project, project.Under(m.env.Dirs.Cache, record.CacheKind, m.project.Key()+".branches"))
	}
	return m.branches.alone(c)
}

func openBranches(p project.Project, path string) *branches {
	b := &branches{project: p, worktrees: record.OtherWorktrees(p), verdicts: cache.Facts{Path: path, Most: maxVerdicts}}
	state, own, others := xxhash.New(), "refs/heads/"+p.Branch(), len(b.worktrees) > 0
	read := func(path string) []byte {
		content, _ := store.ReadFile(path, store.MaxSource) // one that is not there is part of the state
		fmt.Fprint(state, path, xxhash.Sum64(content))
		return content
	}
	_ = filepath.WalkDir(filepath.Join(p.CommonDir, "refs", "heads"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() { // a reftable has a file in this folder's place
			others = others || path != filepath.Join(p.CommonDir, filepath.FromSlash(own))
			read(path)
		}
		return nil
	})
	packed := read(filepath.Join(p.CommonDir, "packed-refs"))
	read(filepath.Join(p.CommonDir, "reftable", "tables.list"))
	read(filepath.Join(p.GitDir, "HEAD"))
	for _, other := range b.worktrees {
		read(filepath.Join(other.GitDir, "HEAD"))
	}
	if others || bytes.Count(packed, []byte(" refs/heads/")) > bytes.Count(packed, []byte(" "+own+"\n")) {
		b.state = strconv.FormatUint(state.Sum64(), 16)
	}
	return b
}

// alone reports whether another branch or worktree has some code, and this one never had it.
func (b *branches) alone(c code) bool {
	named := c.path + "\n" + c.mark + "\n"
	// What a branch once had, it will always have had. So a stale learning costs git only once.
	had := named + "had by " + b.project.Branch()
	if b.project.Branch() == "" {
		had += b.state
	}
	if b.state == "" || !filepath.IsLocal(c.path) || strings.Contains(c.path, "\n") || b.verdicts.Has(had) {
		return false
	}
	holder := ""
	for _, other := range b.worktrees {
		if text, err := other.ReadText(c.path, store.MaxSource); err == nil && c.in(text) {
			holder = other.Head
			break
		}
	}
	question := named + b.state + holder
	if yes := b.verdicts.Has(question + " yes"); yes || b.verdicts.Has(question+" no") {
		return yes
	}
	holder, wasHere, err := b.ask(c, holder)
	switch {
	case err != nil:
		return false
	case wasHere:
		b.verdicts.Add(had)
	case holder == "":
		b.verdicts.Add(question + " no")
	default:
		b.verdicts.Add(question + " yes")
	}
	return holder != "" && !wasHere
}

// ask looks for a branch that has the code, if no worktree does, and then through this one's versions since the two parted.
func (b *branches) ask(c code, worktree string) (holder string, wasHere bool, err error) {
	if holder = worktree; holder == "" {
		if b.tips == nil {
			listed, err := b.git("", "for-each-ref", "--no-merged=HEAD", "--sort=-committerdate", "--count="+strconv.Itoa(maxBranches), "--format=%(objectname)", "refs/heads")
			if err != nil {
				return "", false, err
			}
			b.tips = append([]string{}, strings.Fields(listed)...)
		}
		if holder, err = b.firstHolding(c, b.tips); holder == "" {
			return "", false, err
		}
	}
	listed, err := b.git("", "rev-list", "--reverse", holder+"..HEAD", "--", c.path)
	if err != nil {
		return "", false, err
	}
	versions, commits := []string{"HEAD"}, strings.Fields(listed)
	for _, commit := range commits[:min(len(commits), maxCommits)] {
		versions = append(versions, commit+"^")
	}
	here, err := b.firstHolding(c, versions)
	return holder, here != "", err
}

// firstHolding returns the first of some commits whose version of its file has some code.
func (b *branches) firstHolding(c code, commits []string) (string, error) {
	if len(commits) == 0 {
		return "", nil
	}
	rest, err := b.git(strings.Join(commits, ":"+c.path+"\n")+":"+c.path+"\n", "cat-file", "--batch=%(objectsize)")
	for _, commit := range commits {
		header, after, _ := strings.Cut(rest, "\n")
		size, missing := strconv.Atoi(header)
		if rest = after; missing != nil || size >= len(rest) {
			continue
		}
		if text, _ := store.Decode([]byte(rest[:size])); c.in(string(text)) {
			return commit, nil
		}
		rest = rest[size+1:]
	}
	return "", err
}

// git takes its refusal, as on a branch without commits, for an empty answer. A partial clone must not fetch.
func (b *branches) git(input string, args ...string) (string, error) {
	if b.spent >= gitTime {
		return "", os.ErrDeadlineExceeded
	}
	began := time.Now()
	output, err := process.GitReading(context.Background(), b.project.Root, gitTime, input, append([]string{"--literal-pathspecs", "-c", "protocol.allow=never"}, args...)...)
	b.spent += time.Since(began)
	if failed, ok := errors.AsType[*process.GitError](err); ok && failed.Status > 0 {
		return "", nil
	}
	return output, err
}
