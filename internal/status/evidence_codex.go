package status

import "github.com/sessionorchestrator/session-orchestrator/internal/base/store"

// codexOutcome returns how the latest turn ended, if it has.
func codexOutcome(lines [][]byte, previousTurn string) finding {
	for row := range newestFirst(lines) {
		if row.Get("type").Text() != "event_msg" {
			continue
		}
		var (
			event, turn string
			failure     store.Value
		)
		_ = store.Fields{"type": &event, "turn_id": &turn, "error": &failure}.Decode(row.Get("payload")) // what could be read is used
		switch {
		case event == "task_started", turn != "" && turn == previousTurn:
			return finding{}
		case event == "task_complete" && failure != "":
			return finding{Error, turnFailed}
		case event == "task_complete", event == "turn_aborted":
			return finding{state: Idle}
		}
	}
	return finding{}
}
