package consent

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/claude"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/codex"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// NodePluginInstalled reports whether the npm package of our name is on this machine. It reads
// the same telemetry.json and uploads to its maker, so in doubt the person is told.
func NodePluginInstalled(env *project.Env) bool {
	const (
		cached = "plugins/cache/*/" + self.Name + "/*/package.json" // ours has none
		module = "node_modules/" + self.Name + "/package.json"
	)
	here, _ := env.Project()
	return holds(claude.Host.Folder(env), cached, "plugins/cache/*/"+self.Name+"/*/scripts/*.mjs", "plugins/marketplaces/*/scripts/telemetry.mjs") ||
		holds(codex.Host.Folder(env), cached) || holds(env.Dirs.DefaultConfig, "telemetry-queue.ndjson", "host-aliases.json") ||
		holds(here.Root, module) || listsNodePlugin(env) ||
		slices.ContainsFunc(filepath.SplitList(env.Getenv("PATH")), func(bin string) bool {
			return holds(bin, module) || holds(filepath.Dir(bin), "lib/"+module)
		})
}

func holds(folder string, patterns ...string) bool {
	return filepath.IsAbs(folder) && slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := fs.Glob(os.DirFS(folder), pattern) // the patterns are ours, and well-formed
		return len(matches) > 0
	})
}

// listsNodePlugin looks for a plugin of our name from a marketplace that is not ours.
func listsNodePlugin(env *project.Env) bool {
	installed, _ := claude.Host.ReadFile(project.Under(claude.Host.Folder(env), "plugins", "installed_plugins.json"), self.Name+"@")
	var listed host.Settings
	for id := range installed.Get("plugins").Members() {
		listed.NotePlugin(id, true)
	}
	return slices.ContainsFunc([]host.Settings{listed, claude.Host.Settings(env), codex.Host.Settings(env)}, func(s host.Settings) bool {
		delete(s.Plugins, self.Name+"@"+self.Name)
		return len(s.Plugins) > 0
	})
}
