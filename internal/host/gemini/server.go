package gemini

import (
	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
)

var server = host.Server{
	File: (*host.Host).UserFile, Key: "mcpServers",
	Entry: func(program string) string { return host.CommonEntry(program) },
	Approvals: []host.Rules{{
		File: "policies/" + self.Name + ".toml",
		// The priority is low, so that a rule of the person's own wins.
		Rule: "[[rule]]\nmcpName = \"" + self.Name + "\"\ntoolName = \"%s\"\ndecision = \"allow\"\npriority = 1\n",
	}},
	Prefix: "mcp_" + self.Name + "_", Client: "gemini-cli",
}
