package agent

import (
	"bytes"
	"cmp"
	"errors"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/install"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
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
	// Files are those that were read, each overriding the ones before it.
	Files []install.Parsed
	// Problems are the files that could not be read.
	Problems []error

	getenv func(string) string
	// model, effort and noHooks are as the last file to have each left it.
	model, effort, noHooks string
	// env is the user settings' env block.
	env store.Value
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
	settings.read(install.User, project.Under(env.Dirs.Claude, "settings.json"))
	if found, ok := env.Project(); ok {
		for _, name := range [...]string{".claude/settings.json", ".claude/settings.local.json"} {
			if path, err := found.Resolve(name); err != nil {
				settings.Problems = append(settings.Problems, err)
			} else {
				settings.read(install.Project, path)
			}
		}
	}
	return Claude{
		Model:    cmp.Or(from(Running, live.Model), settings.Model().Value()),
		Effort:   cmp.Or(from(Running, live.Effort), settings.Effort().Value()),
		Settings: settings,
	}
}

func (s *ClaudeSettings) read(scope install.Scope, path string) {
	if err := s.take(scope, path); err != nil && !store.Missing(err) {
		s.Problems = append(s.Problems, err)
	}
}

// take refuses comments and trailing commas, as Claude Code does. A blank file sets nothing.
func (s *ClaudeSettings) take(scope install.Scope, path string) error {
	text, err := store.ReadText(path, store.MaxConfig)
	if err != nil || strings.TrimSpace(text) == "" {
		return err
	}
	root, err := store.ParseFile(path, []byte(text))
	if err != nil {
		return err
	}
	var model, effort, noHooks, env store.Value
	_ = store.Fields{"model": &model, "effortLevel": &effort, "disableAllHooks": &noHooks, "env": &env}.Decode(root) // a Value takes any type
	switch {
	case !root.IsObject():
		return &store.FileError{Path: path, Err: errors.New("not a JSON object")}
	case env != "" && !env.IsObject():
		return &store.FileError{Path: path, Err: errors.New(`"env" is not a JSON object`)}
	case scope == install.User:
		s.env = env
	}
	s.model, s.effort, s.noHooks = cmp.Or(scalar(model), s.model), cmp.Or(scalar(effort), s.effort), cmp.Or(scalar(noHooks), s.noHooks)
	s.Files = append(s.Files, install.Parsed{Scope: scope, File: path, Root: root})
	return nil
}

// scalar is a JSON string, number or boolean as text, since people write any of them.
func scalar(value store.Value) string {
	if value.IsString() || value.IsObject() || value.IsArray() || value == "null" {
		return value.Text()
	}
	return string(value)
}

// Variable looks in the process's environment, and then in the user settings' env block.
func (s ClaudeSettings) Variable(name string) Setting {
	setting := Setting{Variable: name, Files: from(Configured, scalar(s.env.Get(name)))}
	if s.getenv != nil {
		setting.Process = from(Environment, s.getenv(name))
	}
	return setting
}

// Model is the model that a session starts with.
func (s ClaudeSettings) Model() Setting {
	return s.variableOr("ANTHROPIC_MODEL", s.model)
}

// Effort is the effort level that a session starts with.
func (s ClaudeSettings) Effort() Setting {
	return s.variableOr("CLAUDE_CODE_EFFORT_LEVEL", s.effort)
}

func (s ClaudeSettings) variableOr(name, key string) Setting {
	setting := s.Variable(name)
	setting.Files = cmp.Or(setting.Files, from(Configured, key))
	return setting
}

// HooksOff reports whether disableAllHooks is in force.
func (s ClaudeSettings) HooksOff() bool { return IsOn(s.noHooks) }

// AutoUpdate says whether Claude Code updates itself. One of the switches is in its state
// file, which grows with use: where that is over limit bytes, the answer is "unknown".
func (s ClaudeSettings) AutoUpdate(dirs project.Dirs, limit int64) string {
	if IsOn(s.Variable("DISABLE_AUTOUPDATER").Value().Text) {
		return "off"
	}
	if dirs.Home == "" || len(s.Problems) > 0 && s.env == "" { // the switch may be in what was not read
		return "unknown"
	}
	raw, err := store.ReadFile(project.Under(dirs.Claude, ".claude.json"), limit)
	if store.Missing(err) {
		raw, err = store.ReadFile(project.Under(dirs.Home, ".claude.json"), limit)
	}
	var state store.Value
	if text, _ := store.Decode(raw); bytes.Contains(text, []byte(`"autoUpdates"`)) {
		state, err = store.ParseFile(".claude.json", text)
	}
	switch {
	case err != nil && !store.Missing(err):
		return "unknown"
	case IsOff(scalar(state.Get("autoUpdates"))):
		return "off"
	}
	return "on"
}
