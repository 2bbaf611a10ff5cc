package host

import (
	"math"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/store"
	"github.com/sessionorchestrator/session-orchestrator/phases"
)

func codex() adapter {
	return adapter{
		start: "SessionStart",
		events: map[string]Kind{
			"SessionStart": Start, "SessionEnd": End, "UserPromptSubmit": Prompt,
			"PreToolUse": BeforeTool, "PostToolUse": AfterTool, "PermissionRequest": Permission,
			"Stop": Stop, "Interrupt": Interrupt,
		},
		inspect: inspectCodex,
		encode:  encodeCommon,
	}
}

// inspectCodex reads the transcript's first line: nothing else tells the TUI from a script.
func inspectCodex(event *Event, _ payload, _ func(string) string) {
	if event.Kind != Start || event.Transcript == "" {
		return
	}
	file, _, err := store.Open(event.Transcript, math.MaxInt64)
	if err != nil {
		return
	}
	defer file.Close()
	var first struct {
		Payload struct {
			Originator text `json:"originator"`
			Source     text `json:"source"` // an object for a subagent
			Version    text `json:"cli_version"`
		} `json:"payload"`
	}
	_ = store.ScanLines(file, func(line store.Line) bool {
		_ = json.Unmarshal(line.Text, &first) // an internal format: we do without if it changes
		return false
	})
	// The line dates from the session's creation, so it says nothing of who resumed it.
	if meta := first.Payload; event.Source == "" || event.Source == phases.Startup || event.Source == phases.Clear {
		event.Version = string(meta.Version)
		event.Attended = meta.Originator == "codex-tui" && meta.Source != "" && meta.Source != "exec"
	}
}
