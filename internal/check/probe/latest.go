package probe

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

const (
	npmLimit   = 10 * time.Second
	latestFile = "latest.json"
)

// Latest holds the newest releases that are known. anywhere-agents keeps the same keys.
type Latest struct {
	CheckedAt float64 `json:"checked_at"`
	Claude    string  `json:"claude_latest"`
	Codex     string  `json:"codex_latest"`
}

// ReadLatest takes the newest releases from the caches on disk: ours, anywhere-agents' and Codex's.
func ReadLatest(env *project.Env) Latest {
	ours := readLatest(cachePath(env, latestFile))
	theirs := readLatest(project.Under(env.Dirs.Home, ".claude", "hooks", "version-cache.json"))
	var codex struct {
		Latest string `json:"latest_version"`
	}
	_ = store.ReadJSON(project.Under(env.Dirs.Codex, "version.json"), store.MaxConfig, &codex) // only a cache
	return Latest{Claude: newest(ours.Claude, theirs.Claude), Codex: newest(ours.Codex, theirs.Codex, codex.Latest)}
}

func readLatest(path string) Latest {
	var latest Latest
	_ = store.ReadJSON(path, store.MaxConfig, &latest) // only a cache
	return latest
}

func (l Latest) write(path string) error {
	if path == "" {
		return errors.New("there is no cache folder, since HOME is not set")
	}
	text, err := store.MarshalFile(l)
	if err != nil {
		return err
	}
	return store.WriteVolatile(path, store.Private, text)
}

func newest(versions ...string) string {
	best := ""
	for _, text := range versions {
		if version := FindVersion(text); best == "" || Older(best, version) {
			best = version
		}
	}
	return best
}

// Refresh asks the user's npm for the newest releases. One that it cannot tell keeps its old value.
func Refresh(ctx context.Context, env *project.Env) error {
	npm := Find(env, "npm")
	if npm == "" {
		return &term.Problem{What: "cannot look for newer versions, since npm is not on PATH", Next: "install Node.js, or leave out --refresh"}
	}
	path := cachePath(env, latestFile)
	latest := readLatest(path)
	var claudeErr, codexErr error
	var views sync.WaitGroup
	views.Go(func() { claudeErr = view(ctx, env, npm, "@anthropic-ai/claude-code", &latest.Claude) })
	views.Go(func() { codexErr = view(ctx, env, npm, "@openai/codex", &latest.Codex) })
	views.Wait()
	if claudeErr != nil && codexErr != nil {
		return errors.Join(claudeErr, codexErr)
	}
	latest.CheckedAt = float64(env.Now.Unix())
	return errors.Join(claudeErr, codexErr, latest.write(path))
}

func view(ctx context.Context, env *project.Env, npm, name string, version *string) error {
	output, err := Run(ctx, env, npmLimit, npm, "view", name, "version")
	found := FindVersion(output.Stdout)
	if err == nil && found != "" {
		*version = found
		return nil
	}
	if err == nil {
		err = errors.New("it printed no version")
	}
	if cause, _, _ := strings.Cut(strings.TrimSpace(output.Stderr), "\n"); cause != "" {
		err = fmt.Errorf("%w: %s", err, term.Cut(cause, 120))
	}
	return fmt.Errorf("`npm view %s version` failed: %w", name, err)
}

// RefreshDaily starts `check --refresh` in the background, unless that was tried in the last day.
func RefreshDaily(env *project.Env) error {
	path := cachePath(env, "refresh.json")
	due := func() bool {
		return env.Now.Sub(time.Unix(int64(readLatest(path).CheckedAt), 0)).Abs() >= day
	}
	if path == "" || !due() {
		return nil
	}
	unlock, err := store.Lock(cachePath(env, "refresh.lock"), store.Private, 0)
	if err != nil {
		return err
	}
	defer unlock()
	if !due() {
		return nil
	}
	// Noted first: where that fails, every start would otherwise go to the network.
	if err := (Latest{CheckedAt: float64(env.Now.Unix())}).write(path); err != nil {
		return err
	}
	return process.Detach(env.Program, "check", "--refresh")
}
