//go:build unix

package install

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// userWith returns the surroundings of a session in ~/repo. In the files, ~ is the home folder.
func userWith(t *testing.T, files map[string]string) *project.Env {
	t.Helper()
	home := resolved(t.TempDir())
	files["repo/.git/HEAD"] = "ref: refs/heads/main\n"
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(home, name), []byte(strings.ReplaceAll(text, "~", home)), 0o600))
	}
	env := testEnv(home)
	return project.NewEnv("", filepath.Join(home, "repo"), env.Program, env.Now, env.Getenv)
}

func registrations(env *project.Env, name string) ([]Registration, error) {
	settings := all.Named(name).Settings(env)
	return Registrations(env, all.Named(name), settings.Files), errors.Join(settings.Problems...)
}

func stopHook(command string) string {
	return `{"hooks":{"Stop":[{"hooks":[{"command":"other"}]},{"hooks":[{"command":"` + command + `"}]}]}}`
}

func TestRegistrationsInEveryScope(t *testing.T) {
	env := userWith(t, map[string]string{
		".claude/settings.json":            stopHook("$HOME/bin/session-orchestrator hook claude"),
		"repo/.claude/settings.json":       stopHook("A=1 session-orchestrator hook claude"),
		"repo/.claude/settings.local.json": `{"enabledPlugins":{"session-orchestrator@a":true,"session-orchestrator@node":true,"session-orchestrator@off":false}}`,
		".claude/plugins/installed_plugins.json": `{"plugins":{"session-orchestrator@a":[{"installPath":"~/ours"}],
			"session-orchestrator@node":[{"installPath":"~/node"}],"session-orchestrator@off":[{"installPath":"~/ours"}]}}`,
		"ours/.claude-plugin/hooks.json": stopHook("sh " + host.Launcher),
		"node/.claude-plugin/hooks.json": stopHook("node start.mjs"),
	})
	home, stop := env.Dirs.Home, []Hook{{Entry: host.Entry{Event: "Stop", Group: 1}}}
	got, err := registrations(env, "claude")
	want := []Registration{
		{File: host.File{Scope: host.InUser, Path: home + "/.claude/settings.json"}, Hooks: []Hook{{Entry: stop[0].Entry, Program: home + "/bin/session-orchestrator"}}},
		{File: host.File{Scope: host.InProject, Path: home + "/repo/.claude/settings.json"}, Hooks: stop},
		{File: host.File{Scope: host.InPlugin, Path: home + "/ours/.claude-plugin/hooks.json", Plugin: "session-orchestrator@a"}, Hooks: stop},
	}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(host.File{}, "Root"), cmpopts.IgnoreFields(Hook{}, "Command", "Wraps")); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestRegistrationOfTheCodexPlugin(t *testing.T) {
	for config, want := range map[string]int{
		"[plugins.\"session-orchestrator@m\"]\nenabled = true\n":                1,
		"\ufeffplugins.'session-orchestrator@m'.enabled = true\r\n":             1,
		"[plugins.\"session-orchestrator@m\"]\nenabled = false\n":               0,
		"[plugins.\"session-orchestrator@m\"]\na = " + strings.Repeat("[", 4e6): 0,
	} {
		got, err := registrations(userWith(t, map[string]string{
			".codex/config.toml": config,
			".codex/plugins/cache/m/session-orchestrator/0.1.0/.codex-plugin/hooks.json": stopHook("sh " + host.Launcher),
		}), "codex")
		if err != nil || len(got) != want {
			t.Errorf("%.70q: got %v, %v", config, got, err)
		}
	}
}

func TestHomeInGitIsNotASecondRegistration(t *testing.T) {
	env := testEnv(userWith(t, map[string]string{
		".git/HEAD":             "ref: refs/heads/main\n",
		".claude/settings.json": stopHook("session-orchestrator hook claude"),
	}).Dirs.Home)
	if got, err := registrations(env, "claude"); err != nil || len(got) != 1 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestHostileProjectSettingsAreNotFollowed(t *testing.T) {
	env := userWith(t, map[string]string{
		".claude/settings.json": stopHook("session-orchestrator hook claude"),
		"outside.json":          stopHook("session-orchestrator hook claude"),
		"repo/.claude/keep":     "",
	})
	must(t, os.Symlink("../../outside.json", filepath.Join(env.Dir, ".claude/settings.json")))
	must(t, syscall.Mkfifo(filepath.Join(env.Dir, ".claude/settings.local.json"), 0o600))
	got, err := registrations(env, "claude")
	if len(got) != 1 || got[0].Scope != host.InUser || !errors.Is(err, project.ErrOutside) || !errors.Is(err, store.ErrNotRegular) {
		t.Errorf("got %v, %v", got, err)
	}
}
