package install

import (
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Untrusted returns the event of each of our hooks that the host has no record of trust for, or an outdated one.
//
// A record is a hash of the hook, and how that is made is the host's own affair. So we note which
// hook each record stood beside when we first saw it: beside any other it is outdated.
func Untrusted(env *project.Env, settings host.Settings, registrations []Registration) (events []string) {
	if settings.Trust == nil {
		return nil
	}
	path := project.Under(env.Dirs.State, "check", "trusted")
	before, _ := store.ReadText(path, store.MaxConfig) // without it, every record counts
	noted := before
	for _, registration := range registrations {
		for _, hook := range registration.Hooks {
			record, what := settings.Trust(registration.File, hook.Entry), hook.Command
			if registration.Scope == host.InPlugin {
				what += registration.Path // its record covers the whole of one version
			}
			key, value := digest([]byte(hook.Event + record))[:16]+"=", digest([]byte(what))[:16]
			if record != "" && !strings.Contains(noted, key) {
				noted += key + value + "\n"
			}
			if !strings.Contains(noted, key+value) {
				events = append(events, hook.Event)
			}
		}
	}
	if noted != before && path != "" {
		_ = store.WriteVolatile(path, store.Private, []byte(noted)) // a later look notes them
	}
	return events
}

// noteTrust looks at the records before an install changes the hooks that they were given for.
func (in *Installer) noteTrust(h *host.Host) {
	if h.Hooks.Trust != "" && !in.dryRun {
		settings := h.Settings(in.env)
		Untrusted(in.env, settings, Registrations(in.env, h, settings.Files))
	}
}
