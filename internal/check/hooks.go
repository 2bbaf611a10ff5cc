package check

import (
	"fmt"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/probe"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/install"
)

// Hooks says where our hooks are registered.
type Hooks struct {
	// Known is false when the settings could not be read, so that Count proves nothing.
	Known bool `json:"known"`
	// Count is the number of events that the calling host, or else the best-served one, sends us.
	Count int `json:"count"`
	// Hosts are those on this machine.
	Hosts []HostHooks `json:"hosts"`
}

// HostHooks is how one host is connected to us.
type HostHooks struct {
	Host  string `json:"host"`
	Title string `json:"-"`
	// State is "working", or a few words on what is wrong.
	State  string   `json:"state"`
	Files  []string `json:"files"`
	Events []string `json:"events"`
}

const (
	working        = "working"
	stateUnknown   = "unknown"
	idHooksMissing = "hooks-missing"
)

// hookup is one host with all that is known of our hooks in it.
type hookup struct {
	*reading
	host     *host.Host
	settings host.Settings
	// installed is true if its program was found already.
	installed     bool
	registrations []install.Registration
	// events are the registered ones, each once.
	events []string
	// calling is true for the host whose hook is running now.
	calling bool
}

func (r *reading) hooks() []finding.Finding {
	var found []finding.Finding
	r.Hooks = Hooks{Known: r.env.Dirs.Home != "", Hosts: []HostHooks{}}
	for _, each := range all.Hosts {
		h := hookup{reading: r, host: each, calling: r.InHook && r.Host == each.Name}
		if r.InHook && !h.calling && r.policy == probe.Never {
			continue // a brief start has no time for the hosts that are not in use
		}
		problems := unreadableSettings(idSettings, h.read())
		if len(h.registrations) == 0 && !slices.ContainsFunc(problems, finding.Finding.Pressing) && !h.calling && !h.present() {
			continue
		}
		state, findings := h.judge(problems)
		found = append(found, findings...)
		h.record(state)
	}
	if len(r.Hooks.Hosts) == 0 && r.Hooks.Known {
		found = append(found, finding.Finding{
			ID: idHooksMissing, Severity: finding.Advice, Text: "our hooks are missing: no coding agent was found on this machine",
			Fix: "install one, then run `session-orchestrator install`",
		})
	}
	return found
}

func (h *hookup) present() bool {
	return h.installed || store.IsFolder(h.host.Folder(h.env)) || h.Occasion == Asked && h.host.Present(h.env) // which searches PATH
}

// read finds the registrations, and returns the files that could not be read.
func (h *hookup) read() (problems []error) {
	read := func() host.Settings { return h.host.Settings(h.env) }
	for _, a := range h.each() {
		if a.Host == h.host {
			read, h.installed = a.hooks, a.Installed
		}
	}
	h.settings = read()
	h.registrations = install.Registrations(h.env, h.host, h.settings.Files)
	for _, registration := range h.registrations {
		for _, hook := range registration.Hooks {
			if !slices.Contains(h.events, hook.Event) {
				h.events = append(h.events, hook.Event)
			}
		}
	}
	if len(h.registrations)+len(h.settings.Problems) == 0 && h.Occasion == Asked {
		// A file with none of our hooks was not parsed, but install would refuse a broken one.
		_, err := h.host.ReadFile(h.host.UserFile(h.env), "")
		h.settings.Note(err)
	}
	return h.settings.Problems
}

// judge adds to the findings about unreadable files, where those leave anything to judge.
func (h *hookup) judge(found []finding.Finding) (state string, _ []finding.Finding) {
	switch {
	case slices.ContainsFunc(found, finding.Finding.Pressing), len(found) > 0 && len(h.registrations) == 0:
		return stateUnknown, found
	case len(h.registrations) == 0 && h.calling: // as from a --plugin-dir, which no file shows
		return working, nil
	case len(h.registrations) == 0:
		return "missing", []finding.Finding{{
			ID: idHooksMissing, Severity: h.unlessStarting(), Text: "our hooks are missing from " + h.host.Title, Fix: h.command("install"),
		}}
	}
	state = working
	for _, fault := range h.faults() {
		found = append(found, fault.Finding)
		if state == working {
			state = fault.state
		}
	}
	return state, found
}

func (h *hookup) record(state string) {
	files := []string{}
	for _, registration := range h.registrations {
		files = append(files, registration.Path)
	}
	h.Hooks.Hosts = append(h.Hooks.Hosts, HostHooks{h.host.Name, h.host.Title, state, files, append([]string{}, h.events...)})
	if h.Host == "" || h.Host == h.host.Name {
		h.Hooks.Count = max(h.Hooks.Count, len(h.events))
		h.Hooks.Known = h.Hooks.Known && state != stateUnknown && (len(h.events) > 0 || !h.calling)
	}
}

func (h *hookup) command(verb string) string {
	return fmt.Sprintf("run `session-orchestrator %s %s`", verb, h.host.Name)
}
