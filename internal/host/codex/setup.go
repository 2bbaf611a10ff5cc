package codex

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Setup is what is known of the Codex CLI.
type Setup struct {
	host.Program
	Config   ConfigState `json:"config"`
	Model    host.Value  `json:"model"`
	Effort   host.Value  `json:"effort"`
	Tier     host.Value  `json:"tier"`
	FastMode host.Value  `json:"fast_mode"`

	// Settings are what a new session would start with, whatever this one runs.
	Settings Settings `json:"-"`
}

// ReadSetup asks the live session first, and config.toml after. It leaves Program to the caller.
func ReadSetup(env *project.Env, live host.Live) Setup {
	settings := readSettings(&Host, env)
	return Setup{
		Config:   settings.state,
		Model:    cmp.Or(host.Running.Value(live.Model), host.Configured.Value(settings.Model)),
		Effort:   cmp.Or(host.Running.Value(live.Effort), host.Configured.Value(settings.Effort)),
		Tier:     host.Configured.Value(settings.Tier),
		FastMode: host.Configured.Value(settings.FastMode),
		Settings: settings,
	}
}

// Row is its line of the check's banner, once it is installed.
func (s *Setup) Row() string {
	running := s.Model.Source == host.Running || s.Effort.Source == host.Running
	show, mark := host.Value.Marked, ""
	if !running {
		show, mark = host.Value.Plain, " (configured)" // one mark does for all
	}
	parts := []string{s.Release()}
	if running && s.Config != ConfigRead {
		parts = append(parts, s.Model.Plain("model not reported"))
	}
	switch s.Config {
	case ConfigRead:
		parts = append(parts, show(s.Model, "no model key"), show(s.Effort, "default effort"),
			show(s.Tier, "default tier"), "fast_mode="+show(s.FastMode, "false")+mark)
	case ConfigAbsent:
		parts = append(parts, "not configured")
	default:
		parts = append(parts, "config.toml unreadable")
	}
	return strings.Join(parts, " · ")
}

// KnownRelease is the newest that Codex itself has heard of.
func KnownRelease(env *project.Env) string {
	cache, _ := store.ReadValue(project.Under(Host.Folder(env), "version.json"), store.MaxConfig) // only a cache
	return cache.Get("latest_version").Text()
}

// Floor returns the oldest release that can run a model, and what that release is called. Both
// are empty for a model before GPT-5.6, which is then old, and for one that is not named gpt-N.
func Floor(model string) (release, name string, old bool) {
	var major, minor int
	switch read, _ := fmt.Sscanf(strings.ToLower(model), "gpt-%d.%d", &major, &minor); {
	case major >= 6:
		return "0.150.0", "GPT-6 CLI floor", false
	case major == 5 && minor >= 6:
		return "0.144.0", "GPT-5.6 CLI floor (0.144.0)", false
	default:
		return "", "", read > 0
	}
}

// DocBytes is how much of the instructions Codex reads unless it is told otherwise.
const DocBytes = 32 << 10

// InstructionFiles are those that Codex reads: one from each folder, from the root down to dir.
func InstructionFiles(found project.Project, dir string) (names []string, total int64) {
	folders := []string{""}
	if rel, ok := found.Rel(found.Root, dir); ok && rel != "." {
		for name := range strings.SplitSeq(rel, "/") {
			folders = append(folders, path.Join(folders[len(folders)-1], name))
		}
	}
	for _, folder := range folders {
		for _, name := range []string{path.Join(folder, "AGENTS.override.md"), path.Join(folder, "AGENTS.md")} {
			resolved, _ := found.Resolve(name) // a refused path is empty, and names no file
			if info, err := os.Stat(resolved); err == nil && info.Mode().IsRegular() {
				names, total = append(names, name), total+info.Size()
				break
			}
		}
	}
	return names, total
}
