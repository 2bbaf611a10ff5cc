package status

import (
	"bytes"
	"slices"

	"github.com/goccy/go-json"
)

// codexOutcome returns how the latest turn ended, if it has.
func codexOutcome(rows [][]byte, previousTurn string) finding {
	for _, text := range slices.Backward(rows) {
		var row struct {
			Type    string `json:"type"`
			Payload struct {
				Type  string          `json:"type"`
				Turn  string          `json:"turn_id"`
				Error json.RawMessage `json:"error"`
			} `json:"payload"`
		}
		if !bytes.Contains(text, []byte("event_msg")) || json.Unmarshal(text, &row) != nil || row.Type != "event_msg" {
			continue
		}
		switch event := row.Payload; {
		case event.Type == "task_started", event.Turn != "" && event.Turn == previousTurn:
			return finding{}
		case event.Type == "task_complete" && len(event.Error) > 0 && string(event.Error) != "null":
			return finding{Error, turnFailed}
		case event.Type == "task_complete", event.Type == "turn_aborted":
			return finding{state: Idle}
		}
	}
	return finding{}
}
