package hook

import (
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/past/handover"
)

// followTool takes a tool call that has ended. Most are nothing to it, which it sees without the disk.
func followTool(c *call) (host.Reply, error) {
	if (c.Tool.Use == host.Shell || c.Tool.Use == host.Edits) && handover.Concerns(c.Event, c.Tool.Input.Get("command").Text()) {
		return c.keepHandOver()
	}
	return host.Reply{}, nil
}
