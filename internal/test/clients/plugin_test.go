//go:build clients && linux

package clients

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const pluginID = "session-orchestrator@session-orchestrator"

func repository(t *testing.T) string {
	t.Helper()
	root, err := filepath.Abs("../../..")
	must(t, err)
	return root
}

// eachWithPlugin is each, with the plugin from the marketplace in place of an install.
func eachWithPlugin(t *testing.T, test func(*testing.T, *rig, client)) {
	for _, c := range []client{claude, codex} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t)
			r.env = append(r.env, "DO_NOT_TRACK=1")
			r.write("~/.codex/config.toml", strings.Replace(r.read("~/.codex/config.toml"), "\nplugins = false", "\nplugins = true", 1))
			r.run(c.path(), "plugin", "marketplace", "add", repository(t))
			if c.name == claude.name {
				r.run(c.path(), "plugin", "install", pluginID)
			} else {
				r.run(c.path(), "plugin", "add", pluginID)
				r.trustCodexHooks()
			}
			test(t, r, c)
		})
	}
}

func TestPluginPassesStrictValidation(t *testing.T) {
	r := newRig(t)
	for _, manifest := range []string{"marketplace.json", "plugin.json"} {
		path := filepath.Join(repository(t), ".claude-plugin", manifest)
		wantContains(t, r.run(claude.path(), "plugin", "validate", "--strict", path), "Validation passed")
	}
}

func TestPluginShowsTheBanner(t *testing.T) {
	eachWithPlugin(t, func(t *testing.T, r *rig, c client) {
		must(t, os.MkdirAll(r.path("~/go/bin"), 0o755))
		must(t, os.Symlink(program(), r.path("~/go/bin/session-orchestrator")))
		r.write(".orchestrator/metrics/learnings.jsonl",
			`{"id":"l-1","type":"convention","subject":"money-is-cents","insight":"Amounts are whole cents.","confidence":0.9}`+"\n")
		wantContains(t, r.run(program(), "install", c.name), "the plugin's hooks and skills")

		s := r.open(c)
		screen := s.play()
		wantContains(t, screen, "Loaded from memory", "money-is-cents (0.9, convention)")
		wantLacks(t, screen, "⚠ session-orchestrator", "twice")
		wantContains(t, r.model.heard(), "Amounts are whole cents.", "session-orchestrator:session-start")
		s.quit()
		wantContains(t, r.read(".orchestrator/metrics/sessions.jsonl"), `"platform":"`+c.name+`"`)
	})
}

func TestPluginWithoutTheProgramSaysSoOnce(t *testing.T) {
	eachWithPlugin(t, func(t *testing.T, r *rig, c client) {
		for _, want := range []int{1, 0} {
			s := r.open(c)
			screen := s.play()
			if got := strings.Count(screen, "go install github.com/"); got != want {
				t.Errorf("the notice shows %d times, want %d:\n%s", got, want, screen)
			}
			wantLacks(t, strings.ToLower(screen), "hook error", "hook failed")
			s.quit()
		}
	})
}

func TestPluginOfAReleaseNeedsNoOtherProgram(t *testing.T) {
	r := newRig(t)
	r.env = append(r.env, "DO_NOT_TRACK=1")
	build := exec.Command(".ci/packaging/plugin", program(), "0.99.0", r.path("~/the plugin"))
	build.Dir = repository(t)
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	wantContains(t, r.run(claude.path(), "plugin", "validate", "--strict", r.path("~/the plugin/.claude-plugin/plugin.json")), "Validation passed")
	r.run(claude.path(), "plugin", "marketplace", "add", r.path("~/the plugin"))
	r.run(claude.path(), "plugin", "install", pluginID)
	r.run(program(), "memory", "add", "--subject", "money-is-cents", "--insight", "Amounts are whole cents.")
	wantContains(t, r.run(program(), "install", "claude", "--dry-run"), "the plugin's hooks and skills")

	s := r.open(claude)
	screen := s.play()
	wantContains(t, screen, "Loaded from memory", "money-is-cents")
	wantLacks(t, screen, "⚠")
	wantContains(t, r.model.heard(), "Amounts are whole cents.", "session-orchestrator:session-start")
	s.quit()
}
