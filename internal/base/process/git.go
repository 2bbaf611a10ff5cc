package process

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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

// Git runs git in dir, on the checkout around it, for at most limit, and returns its output. Any error is a *GitError.
func Git(ctx context.Context, dir string, limit time.Duration, args ...string) (string, error) {
	return GitReading(ctx, dir, limit, "", args...)
}

// GitReading is Git with a text for its standard input.
func GitReading(ctx context.Context, dir string, limit time.Duration, input string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if root, decoy := checkoutAbove(dir); decoy {
		if root == "" {
			return "", &GitError{Reason: "not a git repository", Status: 128}
		}
		gitDir, err := Git(ctx, root, limit, "rev-parse", "--absolute-git-dir") // which also has git check its owner
		if err != nil {
			return "", err
		}
		args = append([]string{"--git-dir", strings.TrimSuffix(gitDir, "\n"), "--work-tree", root}, args...)
	}
	var stderr bytes.Buffer
	// A file-system monitor is a program that a repository's own config can name.
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "safe.bareRepository=explicit"}, args...)...)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = dir, &stderr, 100*time.Millisecond
	if input != "" {
		cmd.Stdin = strings.NewReader(input)
	}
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

// checkoutAbove returns the checkout around dir, and whether git might stop short of it. A committed
// folder can pass for a bare repository, whose config would then name programs for git to run.
func checkoutAbove(dir string) (root string, decoy bool) {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	for {
		_, noHead := os.Lstat(filepath.Join(dir, ".git", "HEAD"))
		if link, err := os.Stat(filepath.Join(dir, ".git")); noHead == nil || err == nil && link.Mode().IsRegular() && link.Size() > 0 {
			return dir, decoy
		}
		_, noHead = os.Lstat(filepath.Join(dir, "HEAD"))
		decoy = decoy || noHead == nil
		if dir == filepath.Dir(dir) {
			return "", decoy
		}
		dir = filepath.Dir(dir)
	}
}
