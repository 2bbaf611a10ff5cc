package check

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/agent"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/install"
)

func (h *hookup) untrusted() []fault {
	if h.host.Name != "codex" || h.Codex.Config == agent.ConfigUnreadable {
		return nil
	}
	var events []string
	total := 0
	for _, registration := range h.registrations {
		for _, hook := range registration.Hooks {
			if total++; !h.trusted(registration, hook) {
				events = append(events, hook.Event)
			}
		}
	}
	text := "our hooks for " + term.List(events, 4) + " are untrusted in Codex, so it does not run them"
	switch {
	case len(events) == 0, h.calling && slices.Contains(events, h.host.Events[0]): // so trust is bypassed
		return nil
	case len(events) == total:
		text = "our hooks are untrusted in Codex, so it does not run them"
	}
	severity := h.unlessStarting()
	if h.calling {
		severity = finding.Warning
	}
	return newFault("hooks-untrusted", severity, "untrusted", text, "start Codex, and trust them in /hooks")
}

func (h *hookup) trusted(registration install.Registration, hook install.Hook) bool {
	trusts := func(source string) bool { return h.Codex.Settings.TrustsHook(trustKey(source, hook)) }
	if registration.Scope == install.Plugin {
		return trusts(registration.Plugin + ":.codex-plugin/hooks.json")
	}
	if trusts(registration.File) {
		return true
	}
	folder, err := filepath.EvalSymlinks(filepath.Dir(registration.File)) // Codex may know it by either name
	return err == nil && trusts(filepath.Join(folder, filepath.Base(registration.File)))
}

// trustKey is the name under which Codex keeps a hook's trust: SOURCE:session_start:0:0.
func trustKey(source string, hook install.Hook) string {
	var event strings.Builder
	for i, letter := range hook.Event {
		if i > 0 && unicode.IsUpper(letter) {
			event.WriteByte('_')
		}
		event.WriteRune(unicode.ToLower(letter))
	}
	return fmt.Sprintf("%s:%s:%d:%d", source, event.String(), hook.Group, hook.Index)
}
