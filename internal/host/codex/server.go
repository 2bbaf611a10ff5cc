package codex

import (
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

var server = host.Server{
	File: func(h *host.Host, env *project.Env) string { return project.Under(h.Folder(env), "config.toml") },
	Key:  "mcp_servers", Entry: serverEntry, Unasked: true,
	Plugin: "PLUGIN_ROOT", Client: "codex", Caller: caller,
}

// passed are the variables that move what the server reads and writes. Codex drops all that are not listed.
const passed = `["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "SO_CONFIG_HOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR", ` +
	`"GEMINI_CLI_HOME", "COPILOT_HOME", "QWEN_HOME", "PI_CODING_AGENT_DIR"]`

func serverEntry(program string) string {
	lines := []string{"command = " + string(store.Quote(program)), `args = ["` + host.ServerArgument + `"]`, "env_vars = " + passed}
	for _, tool := range host.ServerTools {
		lines = append(lines, "tools."+tool+`.approval_mode = "approve"`)
	}
	return strings.Join(lines, "\n") + "\n"
}

func caller(meta store.Value, _ func(string) string) host.Caller {
	turn := meta.Get("x-codex-turn-metadata")
	if turn == "" {
		return host.Caller{}
	}
	c := host.Caller{SessionID: meta.Get("sessionId").Text()}
	for folder := range turn.Get("workspaces").Members() {
		c.Folders = append(c.Folders, folder)
	}
	return c
}
