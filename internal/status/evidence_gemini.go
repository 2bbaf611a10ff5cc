package status

import (
	"slices"
	"strings"

	"github.com/goccy/go-json"
)

// geminiOutcome returns how the latest turn ended, if it was cut short.
// After Esc or a denial, Gemini CLI takes the turn back out of its history.
func geminiOutcome(rows [][]byte) finding {
	for _, text := range slices.Backward(rows) {
		var row struct {
			Type     string          `json:"type"`
			Content  json.RawMessage `json:"content"`
			RewindTo string          `json:"$rewindTo"`
			Patch    struct {
				Removed []string `json:"removeIds"`
			} `json:"$patch"`
		}
		switch {
		case json.Unmarshal(text, &row) != nil:
		case row.RewindTo != "" || len(row.Patch.Removed) > 0:
			return finding{state: Idle}
		case row.Type == "error" && strings.HasPrefix(lastText(row.Content), "[API Error"):
			return finding{Error, turnFailed}
		case row.Type == "user" || row.Type == "gemini":
			return finding{}
		}
	}
	return finding{}
}
