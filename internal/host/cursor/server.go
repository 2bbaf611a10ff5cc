package cursor

import (
	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// workspaceVariable carries the project, since Cursor often starts a server in the home folder.
const workspaceVariable = "SO_WORKSPACE"

var server = host.Server{
	File: func(h *host.Host, env *project.Env) string { return project.Under(h.Folder(env), "mcp.json") },
	Key:  "mcpServers",
	Entry: func(program string) string {
		return host.CommonEntry(program, `"env":{"`+workspaceVariable+`":"${workspaceFolder}"}`)
	},
	Approvals: []host.Rules{
		{File: "permissions.json", List: []string{"mcpAllowlist"}, Rule: self.Name + ":%s", IfPresent: true},
		{File: "cli-config.json", List: []string{"permissions", "allow"}, Rule: "Mcp(" + self.Name + ":%s)", IfPresent: true},
	},
	Client: "cursor",
	Caller: func(_ store.Value, getenv func(string) string) host.Caller {
		return host.Caller{Folders: []string{getenv(workspaceVariable)}}
	},
}
