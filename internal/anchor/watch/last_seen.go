package watch

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// LastSeen returns the lines that last had a symbol, or the first of a file, and the commit that still has them.
// It runs git, so it is not for a hook. The Diff is empty if git never had the name.
func LastSeen(ctx context.Context, p project.Project, n Name) (d anchor.Diff) {
	const mostLines, limit = 6, 3 * time.Second
	if p.GitDir == "" || !filepath.IsLocal(n.Path) {
		return d
	}
	git := func(args ...string) (string, error) {
		return process.Git(ctx, p.Root, limit, append([]string{"--literal-pathspecs"}, args...)...)
	}
	search := []string{"log", "-1", "--format=%H^", "--no-show-signature", "--no-textconv", "--diff-filter=DM"}
	if n.Symbol != "" {
		search = append(search, "-S"+n.Symbol)
	}
	beforeRemoval, _ := git(append(search, "--", n.Path)...)
	for _, commit := range append([]string{"HEAD"}, strings.Fields(beforeRemoval)...) {
		text, err := git("cat-file", "-p", commit+":./"+n.Path)
		if err != nil || !n.In(text) {
			continue
		}
		for line := range strings.Lines(text) {
			if len(d.Lines) < mostLines && !n.isFolder() && n.In(line) && strings.TrimSpace(line) != "" && !strings.Contains(text, "\x00") {
				d.Lines = append(d.Lines, anchor.DiffLine{Mark: '-', Text: strings.TrimRight(line, "\r\n")})
			}
		}
		short, _ := git("rev-parse", "--short", commit)
		d.Source = "commit " + strings.TrimSpace(short)
		break
	}
	return d
}
