package hook

import (
	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
)

// followUpgrade keeps the copy that install made of an npm package as new as the package, which runs no script to do so.
func followUpgrade(c *call) (host.Reply, error) {
	return host.Reply{}, self.Kept(c.env.Program).Upgrade()
}
