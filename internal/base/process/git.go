package process

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// GitError is git's failure, in the first line of its own words.
type GitError struct {
	Reason string
	// Status is its exit status, or -1 when it gave none.
	Status int
}

func (e *GitError) Error() string { return "git: " + e.Reason }

// Git runs git in dir for at most limit, and returns its output. Any error is a *GitError.
func Git(ctx context.Context, dir string, limit time.Duration, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var stderr bytes.Buffer
	// A file-system monitor is a program that a repository's own config can name.
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = dir, &stderr, 100*time.Millisecond
	output, err := cmd.Output()
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return string(output), nil
	}
	reason, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
	if ctx.Err() != nil {
		reason = fmt.Sprintf("no answer in %v", limit)
	}
	return "", &GitError{Reason: cmp.Or(strings.TrimPrefix(reason, "fatal: "), err.Error()), Status: cmd.ProcessState.ExitCode()}
}
