package claude

import (
	"path/filepath"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

const toolPrefix = "mcp__" + self.Name + "__"

var server = host.Server{
	File: serverFile, Key: "mcpServers",
	Entry:     func(program string) string { return host.CommonEntry(program, `"type":"stdio"`) },
	Approvals: []host.Rules{{File: "settings.json", List: []string{"permissions", "allow"}, Rule: toolPrefix + "%s"}},
	Prefix:    toolPrefix, PluginPrefix: "mcp__plugin_" + self.Name + "_" + self.Name + "__",
	Plugin: "CLAUDE_PLUGIN_ROOT", Client: "claude-code",
	Caller: func(_ store.Value, getenv func(string) string) host.Caller {
		return host.Caller{Fallback: getenv("CLAUDE_PROJECT_DIR")}
	},
}

// serverFile is beside the folder of settings, unless a variable has moved that.
func serverFile(h *host.Host, env *project.Env) string {
	if filepath.IsAbs(env.Getenv(h.Home.Variable)) {
		return filepath.Join(h.Folder(env), ".claude.json")
	}
	return project.Under(env.Dirs.Home, ".claude.json")
}
