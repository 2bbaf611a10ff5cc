package check

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/probe"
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
	causes := slices.Concat(h.programGone(), h.turnedOff())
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
			if registration.Scope != install.User {
				fix = "correct the path in that file"
			}
			return newFault("hooks-program-gone", finding.Error, "program gone",
				fmt.Sprintf("the hooks in %s run %s, which is gone", registration.File, hook.Program), fix)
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
	fix := ""
	switch {
	case h.calling:
	case h.host.Name == "claude" && h.Claude.Settings.HooksOff():
		fix = "remove disableAllHooks from its settings"
	case h.host.Name == "codex" && h.Codex.Settings.HooksOff:
		fix = "set hooks = true under [features] in its config.toml"
	}
	if fix == "" {
		return nil
	}
	return newFault("hooks-disabled", h.unlessStarting(), "turned off", "all hooks are turned off in "+h.host.Title, fix)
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
			switch {
			case first.File == second.File && first.Scope == install.User:
				places, fix = first.File, h.command("install")
			case first.File == second.File:
				places, fix = first.File, "remove the second entry for "+hook.Event
			case first.Scope == install.User:
				fix = h.command("uninstall") + ", which leaves the second"
			}
			return newFault("hooks-duplicate", finding.Warning, "registered twice",
				fmt.Sprintf("our hooks are registered twice with %s, in %s", h.host.Title, places), fix)
		}
	}
	return nil
}

func placeOf(registration install.Registration) string {
	if registration.Scope == install.Plugin {
		return "the plugin " + registration.Plugin
	}
	return registration.File
}

func (h *hookup) incomplete() []fault {
	missing := slices.DeleteFunc(slices.Clone(h.host.Events), func(event string) bool { return slices.Contains(h.events, event) })
	if len(missing) == 0 {
		return nil
	}
	fix := h.command("install")
	switch first := h.registrations[0]; first.Scope {
	case install.Plugin:
		fix = "update the plugin"
	case install.Project:
		fix = "add them to " + first.File
	case install.User:
	}
	return newFault(idHooksMissing, h.unlessStarting(), "incomplete",
		fmt.Sprintf("our hooks for %s are missing from %s", term.List(missing, 4), h.host.Title), fix)
}
