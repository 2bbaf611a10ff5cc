package host

import (
	"math"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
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
func inspectCodex(event *Event, _ store.Value, _ func(string) string) {
	if event.Kind != Start || event.Transcript == "" {
		return
	}
	file, _, err := store.Open(event.Transcript, math.MaxInt64)
	if err != nil {
		return
	}
	defer file.Close()
	var meta store.Value // an internal format: we do without if it changes
	_ = store.ScanLines(file, func(line store.Line) bool {
		first, _ := store.ParseValue(line.Text)
		meta = first.Get("payload")
		return false
	})
	// The line dates from the session's creation, so it says nothing of who resumed it.
	if event.Source == "" || event.Source == phases.Startup || event.Source == phases.Clear {
		source := meta.Get("source").Text() // an object for a subagent
		event.Version = meta.Get("cli_version").Text()
		event.Attended = meta.Get("originator").Text() == "codex-tui" && source != "" && source != "exec"
	}
}
