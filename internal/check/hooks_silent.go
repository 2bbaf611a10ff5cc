package check

import (
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/fired"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
)

// companion is an event that is bound to arrive where another one often has.
type companion struct{ after, kind host.Kind }

func companions() []companion {
	return []companion{{host.Start, host.End}, {host.Prompt, host.Start}, {host.Stop, host.Prompt}, {host.Prompt, host.Stop}, {host.AfterTool, host.BeforeTool}}
}

func (h *hookup) silent() []fault {
	fix := "restart " + h.host.Title
	if h.host.Hooks.Trust != "" {
		fix += ", and trust the hooks in " + h.host.Hooks.Trust
	}
	var never []string
	severity, ran := h.unlessStarting(), h.calling
	for _, c := range companions() {
		if fired.Read(h.env.Dirs, h.host.Name, string(c.kind)).Count > 0 {
			ran = true
			continue
		}
		witness := fired.Read(h.env.Dirs, h.host.Name, string(c.after))
		name := slices.IndexFunc(h.events, func(event string) bool { return h.host.KindOf(event) == c.kind })
		ran = ran || witness.Count > 0
		if witness.Count < fired.Often || name < 0 {
			continue
		}
		never = append(never, h.events[name])
		// Three windows may simply all be open, so a start waits a day before it says so.
		if h.calling && h.env.Now.Sub(witness.Last) > 24*time.Hour {
			severity = finding.Warning
		}
	}
	switch {
	case !ran:
		return newFault("hooks-never-ran", severity, "never ran", "our hooks in "+h.host.Title+": installed, never ran", fix)
	case len(never) > 0:
		events := strings.Join(never, " and ")
		return newFault("hooks-event-missing", severity, "no "+events, h.host.Title+" calls our hooks, but "+events+" never arrives", fix)
	}
	return nil
}
