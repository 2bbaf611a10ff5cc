package claude

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/yesno"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Setup is what is known of Claude Code.
type Setup struct {
	host.Program
	// AutoUpdate is "on", "off" or "unknown".
	AutoUpdate string     `json:"auto_update"`
	Model      host.Value `json:"model"`
	Effort     host.Value `json:"effort"`

	// Settings are what a new session would start with, whatever this one runs.
	Settings Settings `json:"-"`
}

// ReadSetup asks the live session first, and the settings after. It leaves Program and AutoUpdate to the caller.
func ReadSetup(env *project.Env, live host.Live) Setup {
	settings := readSettings(&Host, env)
	return Setup{
		Model:    cmp.Or(host.Running.Value(live.Model), settings.Model().Value()),
		Effort:   cmp.Or(host.Running.Value(live.Effort), settings.Effort().Value()),
		Settings: settings,
	}
}

// Row is its line of the check's banner, once it is installed.
func (s *Setup) Row() string {
	noEffort := "default"
	if len(s.Settings.Problems) > 0 {
		noEffort = "unknown"
	}
	return fmt.Sprintf("%s (auto-update: %s) · %s · effort=%s",
		s.Release(), cmp.Or(s.AutoUpdate, "unknown"), s.Model.Marked("model not reported"), s.Effort.Marked(noEffort))
}

// AutoUpdate says whether Claude Code updates itself. One of the switches is in its state
// file, which grows with use: where that is over limit bytes, the answer is "unknown".
func (s Settings) AutoUpdate(env *project.Env, limit int64) string {
	if yesno.Yes(s.Variable("DISABLE_AUTOUPDATER").Value().Text) {
		return "off"
	}
	if env.Dirs.Home == "" || len(s.Problems) > 0 && s.variables == "" { // the switch may be in what was not read
		return "unknown"
	}
	raw, err := store.ReadFile(project.Under(Host.Folder(env), ".claude.json"), limit)
	if store.Missing(err) {
		raw, err = store.ReadFile(project.Under(env.Dirs.Home, ".claude.json"), limit)
	}
	var state store.Value
	if text, _ := store.Decode(raw); bytes.Contains(text, []byte(`"autoUpdates"`)) {
		state, err = store.ParseFile(".claude.json", text)
	}
	switch {
	case err != nil && !store.Missing(err):
		return "unknown"
	case yesno.No(scalar(state.Get("autoUpdates"))):
		return "off"
	}
	return "on"
}
