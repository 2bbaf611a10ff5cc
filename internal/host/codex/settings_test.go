package codex

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

func TestCodexLayers(t *testing.T) {
	const user = "model = 'user'\nservice_tier = 'fast'\nproject_doc_max_bytes = '65536'\n"
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	repo := filepath.Join(home, "repo")
	write := func(path, text string) {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	write(filepath.Join(repo, ".git", "HEAD"), "")
	write(filepath.Join(repo, ".codex", "config.toml"), "model = 'project'")
	for more, want := range map[string]string{
		"":                             "user",
		"profiles.p.model = 'profile'": "user",
		"profile = 'p'\nprofiles.p.model = 'profile'":                 "profile",
		fmt.Sprintf("[projects.%q]\ntrust_level = 'trusted'", repo):   "project",
		fmt.Sprintf("[projects.%q]\ntrust_level = 'untrusted'", repo): "user",
	} {
		write(filepath.Join(home, "config.toml"), user+more)
		env := project.NewEnv("", repo, "", time.Time{}, func(name string) string { return map[string]string{"CODEX_HOME": home}[name] })
		got := ReadSetup(env, host.Live{})
		if got.Model != host.Configured.Value(want) || got.Tier.Text != "fast" || got.Settings.DocBytes != 65536 {
			t.Errorf("with %q: %+v", more, got)
		}
	}
}
