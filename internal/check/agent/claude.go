package agent

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/store"
)

// Claude is what is known of Claude Code.
type Claude struct {
	Program
	// AutoUpdate is "on", "off" or "unknown".
	AutoUpdate string `json:"auto_update"`
	Model      Value  `json:"model"`
	Effort     Value  `json:"effort"`

	// Settings are what a new session would start with, whatever this one runs.
	Settings ClaudeSettings `json:"-"`
}

// ClaudeSettings are Claude Code's settings files under the process's environment.
type ClaudeSettings struct {
	// Problems are the files that could not be read.
	Problems []error

	getenv               func(string) string
	local, project, user claudeFile
}

type claudeFile struct {
	Model   scalar            `json:"model"`
	Effort  scalar            `json:"effortLevel"`
	NoHooks scalar            `json:"disableAllHooks"`
	Env     map[string]scalar `json:"env"`
}

// Setting is one of Claude Code's, as a variable and as the files give it.
type Setting struct {
	Variable       string
	Process, Files Value
}

// Value returns the one that wins.
func (s Setting) Value() Value { return cmp.Or(s.Process, s.Files) }

// ReadClaude asks the live session first, and the settings after. It leaves Program to the caller.
func ReadClaude(env *project.Env, live Live) Claude {
	settings := ClaudeSettings{getenv: env.Getenv}
	read := func(file *claudeFile, name, text string, err error) {
		if err == nil && strings.TrimSpace(text) != "" {
			err = store.UnmarshalFile(name, []byte(text), file)
		}
		if err != nil && !store.Missing(err) {
			*file, settings.Problems = claudeFile{}, append(settings.Problems, err)
		}
	}
	if path := project.Under(env.Dirs.Claude, "settings.json"); path != "" {
		text, err := store.ReadText(path, store.MaxConfig)
		read(&settings.user, path, text, err)
	}
	if found, ok := env.Project(); ok {
		text, err := found.ReadText(".claude/settings.json", store.MaxConfig)
		read(&settings.project, ".claude/settings.json", text, err)
		text, err = found.ReadText(".claude/settings.local.json", store.MaxConfig)
		read(&settings.local, ".claude/settings.local.json", text, err)
	}
	live = live.of("claude")
	return Claude{
		Model:    cmp.Or(from(Running, live.Model), settings.Model().Value()),
		Effort:   cmp.Or(from(Running, live.Effort), settings.Effort().Value()),
		Settings: settings,
	}
}

// Variable looks in the process's environment, and then in the user settings' env block.
func (s ClaudeSettings) Variable(name string) Setting {
	setting := Setting{Variable: name, Files: from(Configured, string(s.user.Env[name]))}
	if s.getenv != nil {
		setting.Process = from(Environment, s.getenv(name))
	}
	return setting
}

// Model is the model that a session starts with.
func (s ClaudeSettings) Model() Setting {
	return s.variableOr("ANTHROPIC_MODEL", cmp.Or(s.local.Model, s.project.Model, s.user.Model))
}

// Effort is the effort level that a session starts with.
func (s ClaudeSettings) Effort() Setting {
	return s.variableOr("CLAUDE_CODE_EFFORT_LEVEL", cmp.Or(s.local.Effort, s.project.Effort, s.user.Effort))
}

func (s ClaudeSettings) variableOr(name string, key scalar) Setting {
	setting := s.Variable(name)
	setting.Files = cmp.Or(setting.Files, from(Configured, string(key)))
	return setting
}

// HooksOff reports whether disableAllHooks is in force.
func (s ClaudeSettings) HooksOff() bool {
	return IsOn(string(cmp.Or(s.local.NoHooks, s.project.NoHooks, s.user.NoHooks)))
}

// AutoUpdate says whether Claude Code updates itself. One of the switches is in its state
// file, which grows with use: where that is over limit bytes, the answer is "unknown".
func (s ClaudeSettings) AutoUpdate(dirs project.Dirs, limit int64) string {
	if IsOn(s.Variable("DISABLE_AUTOUPDATER").Value().Text) {
		return "off"
	}
	if dirs.Home == "" {
		return "unknown"
	}
	raw, err := store.ReadFile(project.Under(dirs.Claude, ".claude.json"), limit)
	if store.Missing(err) {
		raw, err = store.ReadFile(project.Under(dirs.Home, ".claude.json"), limit)
	}
	var state struct {
		AutoUpdates scalar `json:"autoUpdates"`
	}
	if text, _ := store.Decode(raw); bytes.Contains(text, []byte(`"autoUpdates"`)) {
		err = store.UnmarshalFile(".claude.json", text, &state)
	}
	switch {
	case err != nil && !store.Missing(err):
		return "unknown"
	case IsOff(string(state.AutoUpdates)):
		return "off"
	}
	return "on"
}
