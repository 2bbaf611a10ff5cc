package claude

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

const (
	toolPrefix     = "mcp__" + self.Name + "__"
	pluginPrefix   = "mcp__plugin_" + self.Name + "_" + self.Name + "__"
	pluginVariable = "CLAUDE_PLUGIN_ROOT"
)

var server = host.Server{
	File: serverFile, Key: "mcpServers",
	Entry:     func(program string) string { return host.CommonEntry(program, `"type":"stdio"`) },
	Approvals: []host.Rules{{File: "settings.json", List: []string{"permissions", "allow"}, Rule: toolPrefix + "%s"}},
	Prefix:    toolPrefix, PluginPrefix: pluginPrefix,
	Plugin: pluginVariable, Client: "claude-code",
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

// isPluginTool reports whether our plugin's hook was called for a tool of the plugin's server.
func isPluginTool(name string, getenv func(string) string) bool {
	tool, ok := strings.CutPrefix(name, pluginPrefix)
	return ok && slices.Contains(host.ServerTools, tool) && getenv(pluginVariable) != ""
}

// answer approves those tools, since a plugin can set no rule. The person's own rules to ask or to deny still win.
func answer(event host.Event, reply host.Reply) string {
	if !event.Approved || reply.Refusal != "" {
		return host.CommonAnswer(event, reply)
	}
	return host.Line(store.Fields{"systemMessage": &reply.Message, "hookSpecificOutput": store.Fields{
		"hookEventName": &event.Name, "permissionDecision": new("allow"), "additionalContext": &reply.Context,
	}})
}
