package report

import (
	"fmt"
	"os"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Request asks the model to show the banner. program is how its shell calls us.
func Request(program string) string {
	return fmt.Sprintf("The user cannot see hook messages here, and wants the session banner first. Run `%[1]s check --report`, "+
		"show its lines to the user as they are, without acting on them, and then run `%[1]s check --ack`.", program)
}

// GateUsed reports whether any start on this machine had the gate on. Until one has,
// a tool call needs no look at its project or its settings.
func GateUsed(dirs project.Dirs) bool {
	_, err := os.Stat(gateMarker(dirs))
	return err == nil
}

// NoteGate makes GateUsed true.
func NoteGate(dirs project.Dirs) error {
	if dirs.State == "" || GateUsed(dirs) {
		return nil
	}
	return store.WriteVolatile(gateMarker(dirs), store.Private, nil)
}

func gateMarker(dirs project.Dirs) string { return project.Under(dirs.State, "check", "gate-used") }
