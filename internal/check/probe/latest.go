package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

const (
	npmLimit   = 10 * time.Second
	latestFile = "latest.json"
)

// ReadLatest gives a host's newest releases as two caches have them: ours, and another with the same keys.
func ReadLatest(env *project.Env, other string) func(*host.Host) []string {
	ours, theirs := readCache(cachePath(env, latestFile)), readCache(other)
	return func(h *host.Host) []string {
		return []string{ours.Get(latestKey(h)).Text(), theirs.Get(latestKey(h)).Text()}
	}
}

func writeLatest(path string, latest store.Fields) error {
	if path == "" {
		return errors.New("there is no cache folder, since HOME is not set")
	}
	text, err := store.Indent([]byte(latest.Encode()))
	if err != nil {
		return err
	}
	return store.WriteVolatile(path, store.Private, text)
}

func latestKey(h *host.Host) string { return h.Name + "_latest" }

func readCache(path string) store.Value {
	cache, _ := store.ReadValue(path, store.MaxConfig) // only a cache
	return cache
}

// Newer returns the newest of the releases, if it is newer than have.
func Newer(have string, releases ...string) (newer string) {
	for _, text := range releases {
		if release := FindVersion(text); Older(cmp.Or(newer, have), release) {
			newer = release
		}
	}
	return newer
}

// Refresh asks the user's npm for the newest releases. One that it cannot tell keeps its old value.
func Refresh(ctx context.Context, env *project.Env) error {
	npm := Find(env, "npm")
	if npm == "" {
		return &term.Problem{What: "cannot look for newer versions, since npm is not on PATH", Next: "install Node.js, or leave out --refresh"}
	}
	path := cachePath(env, latestFile)
	known, latest := readCache(path), store.Fields{"checked_at": new(int(env.Now.Unix()))}
	hosts := slices.DeleteFunc(slices.Clone(all.Hosts), func(h *host.Host) bool { return h.Package == "" })
	errs := make([]error, len(hosts))
	var views sync.WaitGroup
	for i, h := range hosts {
		version := new(known.Get(latestKey(h)).Text())
		latest[latestKey(h)] = version
		views.Go(func() { errs[i] = view(ctx, env, npm, h.Package, version) })
	}
	if views.Wait(); slices.Contains(errs, nil) {
		errs = append(errs, writeLatest(path, latest))
	}
	return errors.Join(errs...)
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
		checked, _ := strconv.ParseInt(string(readCache(path).Get("checked_at")), 10, 64)
		return env.Now.Sub(time.Unix(checked, 0)).Abs() >= day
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
	if err := writeLatest(path, store.Fields{"checked_at": new(int(env.Now.Unix()))}); err != nil {
		return err
	}
	return process.Detach(env.Program, "check", "--refresh")
}
