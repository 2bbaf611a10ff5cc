package hook

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/check"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/fired"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/report"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// noteFired lets the check tell hooks that work from hooks that are only registered.
func noteFired(c *call) (host.Reply, error) {
	if c.Source == host.Compact { // no session began, so no end is owed
		return host.Reply{}, nil
	}
	return host.Reply{}, fired.Note(c.env.Dirs, c.Host.Name, string(c.Kind), c.env.Now)
}

// holdForBanner is the gate: it holds back all but reads until the model has shown a project's first
// banner. It is a reminder and no barrier, so it lets through a subagent, which cannot show one.
func holdForBanner(c *call) (host.Reply, error) {
	if c.AgentID != "" || c.Tool.Use == host.Reads || c.Tool.Use == host.Skill || !report.GateUsed(c.env.Dirs) {
		return host.Reply{}, nil
	}
	reports := report.Of(c.env)
	event, ack := reports.Event(), reports.Ack()
	if !event.Pending(ack) || !check.Gated(c.env) {
		return host.Reply{}, nil
	}
	request := report.Request(all.Call(c.env))
	switch flags := c.checkFlags(); {
	case slices.Contains(flags, "--ack"):
		return host.Reply{}, reports.Acknowledge() // the command itself may be in a sandbox that cannot
	case flags != nil, c.writesOnly(reports.AckPath()):
		return host.Reply{}, nil
	case !ack.Exists:
		return host.Reply{Refusal: fmt.Sprintf("%s Writing %s to %s acknowledges it too. Then repeat this call. "+
			"The user can turn this gate off with `session-banner-gate: false`, or SO_BANNER_GATE=off.",
			request, event.AckText(), reports.AckPath())}, nil
	case c.TakesContext() && len(c.claim("banner:"+report.FormatTime(event.Time))) > 0:
		return host.Reply{Context: fmt.Sprintf("[banner-gate] A session started since the banner was last shown (event_ts=%s, emitted_ts=%s). "+
			"This call is allowed. %s", report.FormatTime(event.Time), report.FormatTime(ack.Time), request)}, nil
	}
	return host.Reply{}, nil
}

// checkFlags returns the flags of a shell command that does nothing but `check --report` and `check --ack`.
func (c *call) checkFlags() []string {
	program := c.env.Program
	command := strings.NewReplacer(all.Call(c.env), self.Name, `"`+program+`"`, self.Name, "&&", ";", "\n", ";").Replace(c.Tool.Input.Get("command").Text())
	var flags []string
	for part := range strings.SplitSeq(strings.Trim(command, "; "), ";") {
		flag, ok := strings.CutPrefix(strings.Join(strings.Fields(part), " "), self.Name+" check ")
		if !ok || flag != "--report" && flag != "--ack" {
			return nil
		}
		flags = append(flags, flag)
	}
	return flags
}

// writesOnly reports whether the call edits path, by whatever links, and nothing else.
func (c *call) writesOnly(path string) bool {
	edited := c.files().Edited
	if len(edited) != 1 || c.Tool.Use == host.Shell {
		return false
	}
	folder, err := filepath.EvalSymlinks(filepath.Dir(path))
	name, inside := project.At(folder).Rel(c.Dir, edited[0])
	return err == nil && inside && name == filepath.Base(path)
}
