package host

import (
	_ "embed"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// relayCore is what every relay imports. An installed one has it in the place of that line.
//
//go:embed relay.js
var relayCore string

const (
	relayHeading = "// Passes events to " + self.Name + ". Its `install` wrote this file, and its `uninstall` removes it.\n\n"
	relayImport  = "import {connect} from '../relay.js';\n"
	relayProgram = "\nconst program = "
)

// RelayFile returns the script by which the host calls program.
func (h *Host) RelayFile(program string) []byte {
	unix := strings.NewReplacer("\r\n", "\n").Replace              // git may have given the sources either line end
	core := strings.Replace(unix(relayCore), "\nexport ", "\n", 1) // a host takes every export for a plugin
	core = strings.Replace(core, relayProgram+string(store.Quote(self.Name)), relayProgram+string(store.Quote(program)), 1)
	return []byte(relayHeading + strings.Replace(unix(*h.Hooks.Relay), relayImport, core, 1))
}

// RelayProgram returns the program that a relay's text calls, or "" for any other text.
func RelayProgram(text string) string {
	_, rest, _ := strings.Cut(text, relayProgram)
	line, _, _ := strings.Cut(rest, "\n")
	program, _ := store.ParseValue([]byte(strings.TrimRight(line, "; \r")))
	return program.Text()
}

// relayed returns what a relay does in the form of a flat host's settings.
func (h *Host) relayed(text string) store.Value {
	program := RelayProgram(text)
	if program == "" {
		return ""
	}
	hooks := `[{"command":` + store.Quote(self.ShellWord(program)+h.HookArguments()) + `}]`
	events := store.Fields{}
	for _, on := range h.Events {
		events[on.Name] = &hooks
	}
	return store.Fields{"hooks": events}.Encode()
}

// RelayAnswer is the reply that relay.js reads.
func RelayAnswer(_ Event, reply Reply) string {
	return Line(store.Fields{"systemMessage": &reply.Message, "additionalContext": &reply.Context, "refusal": &reply.Refusal})
}
