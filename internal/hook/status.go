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
	moment, ok := momentOf(c.Event)
	if !ok || c.SessionID == "" {
		return host.Reply{}, nil
	}
	event := status.Event{
		Moment: moment, Agent: c.Host.Name, Session: c.SessionID, Name: c.Name, Message: c.Tool.Name,
		Turn: c.TurnID, Subagent: c.AgentID, Transcript: c.Transcript, Origin: sync.OnceValue(c.origin),
	}
	if moment == status.Failed {
		event.Message = c.Detail // here a word such as rate_limit; of a failed tool it is the output
	}
	err := status.In(c.env.Dirs).Follow(event, c.env.Now)
	if errors.Is(err, status.ErrNowhere) {
		err = nil // the session phase says so, once
	}
	return host.Reply{}, err
}

func momentOf(e host.Event) (status.Moment, bool) {
	switch e.Kind {
	case host.Start:
		if e.Source == host.Clear {
			return status.Cleared, true
		}
		return status.Opened, e.Source != host.Compact // which can come in the middle of a turn
	case host.Prompt:
		return status.Prompted, true
	case host.BeforeTool:
		return status.ToolBegan, true
	case host.AfterTool, host.ToolFailed:
		return status.ToolEnded, true
	case host.Permission:
		return status.Asked, true
	case host.Notification:
		return status.Reminded, e.Detail == "permission_prompt" || e.Detail == "ToolPermission"
	case host.Stop:
		if e.Background > 0 {
			return status.Paused, true
		}
		return status.Stopped, true
	case host.Interrupt:
		return status.Interrupted, true
	case host.StopFailed:
		return status.Failed, true
	default:
		return status.Closed, e.Kind == host.End
	}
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
