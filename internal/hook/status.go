package hook

import (
	"errors"
	"fmt"
	"sync"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/status"
)

func updateStatus(c *call) (host.Reply, error) {
	err := status.In(c.env.Dirs).Follow(status.Event{Event: c.Event, Origin: sync.OnceValue(c.origin)}, c.env.Now)
	if errors.Is(err, status.ErrNowhere) {
		err = nil // the session phase says so, once
	}
	return host.Reply{}, err
}

func (c *call) origin() status.Origin {
	origin := status.Origin{Process: process.Identify(c.HostPID()), Project: c.Dir}
	if found, ok := c.env.Project(); ok {
		origin.Project = found.Root
	}
	if file := c.Host.Life.File; file != "" && origin.Process.PID != 0 {
		origin.HostFile = project.Under(c.Host.Folder(c.env), fmt.Sprintf(file, origin.Process.PID))
	}
	return origin
}
