// Package probe asks other programs what they are, under a time limit, and remembers the answers.
package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Limit is how long a program has to answer.
const Limit = 3 * time.Second

const maxOutput = 64 << 10

// Find returns where PATH has a program, or "". Relative entries are left out,
// since they would run whatever a repository holds under that name.
func Find(env *project.Env, name string) string {
	for _, folder := range filepath.SplitList(env.Getenv("PATH")) {
		if !filepath.IsAbs(folder) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
			return path
		}
	}
	return ""
}

// Output is the beginning of what a program printed.
type Output struct{ Stdout, Stderr string }

// Run runs a program for at most limit, and ends all that it started. It runs in the home
// folder, where a repository's .npmrc or Python modules cannot reach it.
func Run(ctx context.Context, env *project.Env, limit time.Duration, program string, args ...string) (Output, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var stdout, stderr head
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = cmp.Or(env.Dirs.Home, string(filepath.Separator))
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	process.EndTreeOnCancel(cmd)
	cmd.WaitDelay = 200 * time.Millisecond // a start is waiting
	err := cmd.Run()
	if cmd.Process != nil && ctx.Err() == nil && runtime.GOOS != "windows" { // there a tree is lost with its root
		_ = cmd.Cancel() // ends what it left running, which mostly is nothing
	}
	switch {
	case errors.Is(err, exec.ErrWaitDelay):
		err = nil
	case err != nil && errors.Is(ctx.Err(), context.Canceled):
		err = ctx.Err()
	case err != nil && ctx.Err() != nil:
		err = fmt.Errorf("no answer in %v", limit)
	}
	return Output{string(stdout), string(stderr)}, err
}

// head keeps the first maxOutput bytes that are written to it.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	*h = append(*h, p[:min(len(p), maxOutput-len(*h))]...)
	return len(p), nil
}
