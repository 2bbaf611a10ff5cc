package check

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/fired"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/probe"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/install"
)

// fault is a finding about registered hooks, with its few words for the banner's row.
type fault struct {
	finding.Finding
	state string
}

func newFault(id string, severity finding.Severity, state, text, fix string) []fault {
	return []fault{{finding.Finding{ID: id, Severity: severity, Text: text, Fix: fix}, state}}
}

// faults puts the causes first. Silence is reported only where none of them explains it.
func (h *hookup) faults() []fault {
	causes := slices.Concat(h.programGone(), h.turnedOff(), h.rejected(), h.folderUntrusted())
	faults := slices.Concat(causes, h.doubled(), h.untrusted(), h.incomplete())
	if len(causes) > 0 {
		return faults
	}
	return append(faults, h.silent()...)
}

func (h *hookup) programGone() []fault {
	looked := []string{"", h.env.Program}
	for _, registration := range h.registrations {
		for _, hook := range registration.Hooks {
			if slices.Contains(looked, hook.Program) {
				continue
			}
			if looked = append(looked, hook.Program); h.canRun(hook.Program) {
				continue
			}
			fix := h.command("install")
			if registration.Scope != host.InUser {
				fix = "correct the path in that file"
			}
			return newFault("hooks-program-gone", finding.Error, "program gone",
				fmt.Sprintf("the hooks in %s run %s, which is gone", registration.Path, hook.Program), fix)
		}
	}
	return nil
}

// canRun gives a relative path the benefit of the doubt: it depends on where the host was started.
func (h *hookup) canRun(program string) bool {
	if filepath.Base(program) == program {
		return probe.Find(h.env, program) != ""
	}
	if !filepath.IsAbs(program) {
		return true
	}
	_, err := exec.LookPath(program)
	return err == nil
}

func (h *hookup) turnedOff() []fault {
	if h.calling || h.settings.TurnOn == "" {
		return nil
	}
	return newFault("hooks-disabled", h.unlessStarting(), "turned off", "all hooks are turned off in "+h.host.Title, h.settings.TurnOn)
}

// rejected is not for a start, which would not have come from a file that its host rejects.
func (h *hookup) rejected() (faults []fault) {
	for _, file := range h.settings.Files {
		if h.Occasion != Asked || file.Scope == host.InPlugin {
			continue
		}
		if err := h.host.Objection(file.Path); err != nil {
			faults = append(faults, newFault("settings-rejected", finding.Error, "settings rejected", err.Error(),
				"correct that; "+h.host.Title+" skips the entry, or the whole file")...)
		}
	}
	return faults
}

func (h *hookup) folderUntrusted() []fault {
	if h.calling || h.settings.TrustFolder == "" {
		return nil
	}
	return newFault("folder-untrusted", h.unlessStarting(), "folder untrusted", h.host.Title+" does not trust this folder, so it runs no hooks here", h.settings.TrustFolder)
}

func (h *hookup) untrusted() []fault {
	events, total := install.Untrusted(h.env, h.settings, h.registrations), 0
	for _, registration := range h.registrations {
		total += len(registration.Hooks)
	}
	which := " for " + term.List(events, 4)
	switch {
	case len(events) == 0, h.calling && slices.Contains(events, h.host.Events[0].Name): // so trust is bypassed
		return nil
	case len(events) == total:
		which = ""
	}
	severity := h.unlessStarting()
	if h.calling {
		severity = finding.Warning
	}
	return newFault("hooks-untrusted", severity, "untrusted", fmt.Sprintf("our hooks%s are untrusted in %s, so it does not run them", which, h.host.Title),
		fmt.Sprintf("start %s, and trust them in %s", h.host.Title, h.host.Hooks.Trust))
}

func (h *hookup) doubled() []fault {
	firstIn := map[string]install.Registration{}
	for _, second := range h.registrations {
		for _, hook := range second.Hooks {
			first, repeated := firstIn[hook.Event]
			if firstIn[hook.Event] = second; !repeated {
				continue
			}
			places, fix := placeOf(first)+" and "+placeOf(second), "remove them from one of the two"
			switch own, isOwn := install.Repeated(second.Hooks); {
			case first.Path == second.Path && isOwn:
				places, fix = first.Path, "remove one of the entries for "+own.Event+", such as: "+own.Command
			case first.Path == second.Path && first.Scope == host.InUser:
				places, fix = first.Path, h.command("install")
			case first.Path == second.Path:
				places, fix = first.Path, "remove the second entry for "+hook.Event
			case first.Scope == host.InUser:
				fix = h.command("uninstall") + ", which leaves the second"
			}
			return newFault("hooks-duplicate", finding.Warning, "registered twice",
				fmt.Sprintf("our hooks are registered twice with %s, in %s", h.host.Title, places), fix)
		}
	}
	return nil
}

func placeOf(registration install.Registration) string {
	if registration.Scope == host.InPlugin {
		return "the plugin " + registration.Plugin
	}
	return registration.Path
}

func (h *hookup) incomplete() []fault {
	var missing []string
	for _, event := range h.host.Events {
		if !slices.Contains(h.events, event.Name) {
			missing = append(missing, event.Name)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	fix := h.command("install")
	switch first := h.registrations[0]; first.Scope {
	case host.InPlugin:
		fix = "update the plugin"
	case host.InProject:
		fix = "add them to " + first.Path
	case host.InUser:
	}
	return newFault(idHooksMissing, h.unlessStarting(), "incomplete",
		fmt.Sprintf("our hooks for %s are missing from %s", term.List(missing, 4), h.host.Title), fix)
}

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
		if witness.Count < fired.Often || name < 0 || c.kind == host.End && h.host.Life.QuitsSilently {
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
