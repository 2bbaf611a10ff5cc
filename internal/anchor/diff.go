package anchor

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// Bounds of the search for the old lines.
const (
	maxVersions = 100 // of the file, the newest first
	maxRecall   = 3 * time.Second
)

// Diff is what changed in an anchor's content. Its text is the repository's, as it is.
type Diff struct {
	Lines []DiffLine `json:"lines"`
	// Source is where git had the old lines: "commit 1a2b3c4" or "the index". Without one, Lines are the present ones.
	Source string `json:"source,omitempty"`
}

// DiffLine is a line that went ('-'), came ('+') or stayed (' ').
type DiffLine struct {
	Mark byte   `json:"mark"`
	Text string `json:"text"`
}

// Diff compares what Check found with the lines that were anchored. It runs git, so it is not for a hook.
func (c *Checker) Diff(ctx context.Context, a Anchor, found Result) Diff {
	now := ""
	if text, err := c.project.ReadText(found.Place.Path, store.MaxSource); err == nil && found.State != Missing {
		now = linesAt(text, found.Place)
	}
	was, source := c.recall(ctx, a)
	if source == "" {
		was = now
	}
	lines := strings.Split(strings.TrimSuffix(string(diff.Diff("was", []byte(was), "now", []byte(now))), "\n"), "\n")
	if was == now {
		lines = strings.Split("\n\n\n "+strings.ReplaceAll(strings.TrimSuffix(now, "\n"), "\n", "\n "), "\n")
	}
	d := Diff{Source: source}
	for i, line := range lines {
		switch {
		case i < 3 || was == "" && now == "": // the names of the two texts
		case line[0] != '@':
			d.Lines = append(d.Lines, DiffLine{line[0], line[1:]})
		case i > 3:
			d.Lines = append(d.Lines, DiffLine{' ', "…"})
		}
	}
	return d
}

// recall looks in git for a version of the anchor's file in which its content stands: the index's, and then this branch's and the others'.
func (c *Checker) recall(ctx context.Context, a Anchor) (lines, source string) {
	f, known := a.fingerprint()
	if !known {
		return "", ""
	}
	ctx, cancel := context.WithTimeout(ctx, maxRecall)
	defer cancel()
	git := func(args ...string) (string, error) { return process.Git(ctx, c.project.Root, maxRecall, args...) }
	var tried []string
	for _, reach := range [][]string{nil, {"HEAD"}, {"--all", "--reflog"}} {
		commits := []string{""}
		if reach != nil {
			log, _ := git(slices.Concat([]string{"--literal-pathspecs", "rev-list", "--abbrev-commit", "-n", strconv.Itoa(maxVersions)}, reach, []string{"--", a.Path})...)
			commits = strings.Fields(log) // none, outside git
		}
		for _, commit := range commits {
			if slices.Contains(tried, commit) || ctx.Err() != nil {
				continue
			}
			tried = append(tried, commit)
			blob, err := git("cat-file", "blob", commit+":./"+a.Path)
			if err != nil || len(blob) > store.MaxSource {
				continue
			}
			text, _ := store.Decode([]byte(blob))
			if then := a.checkIn(f, sourceOf(a.Path, string(text))); then.State.Fresh() && commit == "" {
				return linesAt(string(text), then.Place), "the index"
			} else if then.State.Fresh() {
				return linesAt(string(text), then.Place), "commit " + commit
			}
		}
	}
	return "", ""
}

// linesAt returns a place's lines, each ended by a line feed. A binary file has none.
func linesAt(text string, place Place) string {
	s := sourceOf(place.Path, text)
	start, end := 0, len(s.text)
	if place.Start > 0 {
		start, _ = offsetOfLine(s.text, place.Start)
		end, _ = offsetOfLine(s.text, place.End+1)
	}
	if s.binary() || start >= end {
		return ""
	}
	return strings.TrimSuffix(strings.ReplaceAll(s.text[start:end], "\r\n", "\n"), "\n") + "\n"
}
