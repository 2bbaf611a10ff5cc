package agent

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/sessionorchestrator/session-orchestrator/internal/install"
	"github.com/sessionorchestrator/session-orchestrator/internal/install/jsonedit"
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
	// Files are those that were read, each overriding the ones before it.
	Files []install.Parsed
	// Problems are the files that could not be read.
	Problems []error

	getenv func(string) string
	// env is the user settings' env block.
	env jsonedit.Node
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
	root, err := readStrictJSON(path)
	if env := root.Get("env").Kind(); env != jsonedit.Absent && env != jsonedit.Null && env != jsonedit.Object {
		err = &store.FileError{Path: path, Err: errors.New(`"env" is not a JSON object`)}
	}
	switch {
	case store.Missing(err):
	case err != nil:
		s.Problems = append(s.Problems, err)
	default:
		s.Files = append(s.Files, install.Parsed{Scope: scope, File: path, Root: root})
		if scope == install.User {
			s.env = root.Get("env")
		}
	}
}

// readStrictJSON refuses comments and trailing commas, as Claude Code does. A blank file sets nothing.
func readStrictJSON(path string) (jsonedit.Node, error) {
	raw, err := store.ReadFile(path, store.MaxConfig)
	text, _ := store.Decode(raw)
	if err != nil || len(bytes.TrimSpace(text)) == 0 {
		return jsonedit.Node{}, err
	}
	doc, err := jsonedit.Parse(path, text)
	if err != nil {
		return jsonedit.Node{}, err
	}
	if !doc.Strict() {
		return jsonedit.Node{}, store.UnmarshalFile(path, text, new(any)) // for the line
	}
	return doc.Root(), nil
}

// key returns a setting as the last file to have it left it.
func (s ClaudeSettings) key(name string) (value string) {
	for _, file := range s.Files {
		value = cmp.Or(file.Root.Get(name).Scalar(), value)
	}
	return value
}

// Variable looks in the process's environment, and then in the user settings' env block.
func (s ClaudeSettings) Variable(name string) Setting {
	setting := Setting{Variable: name, Files: from(Configured, s.env.Get(name).Scalar())}
	if s.getenv != nil {
		setting.Process = from(Environment, s.getenv(name))
	}
	return setting
}

// Model is the model that a session starts with.
func (s ClaudeSettings) Model() Setting {
	return s.variableOr("ANTHROPIC_MODEL", "model")
}

// Effort is the effort level that a session starts with.
func (s ClaudeSettings) Effort() Setting {
	return s.variableOr("CLAUDE_CODE_EFFORT_LEVEL", "effortLevel")
}

func (s ClaudeSettings) variableOr(name, key string) Setting {
	setting := s.Variable(name)
	setting.Files = cmp.Or(setting.Files, from(Configured, s.key(key)))
	return setting
}

// HooksOff reports whether disableAllHooks is in force.
func (s ClaudeSettings) HooksOff() bool { return IsOn(s.key("disableAllHooks")) }

// AutoUpdate says whether Claude Code updates itself. One of the switches is in its state
// file, which grows with use: where that is over limit bytes, the answer is "unknown".
func (s ClaudeSettings) AutoUpdate(dirs project.Dirs, limit int64) string {
	if IsOn(s.Variable("DISABLE_AUTOUPDATER").Value().Text) {
		return "off"
	}
	if dirs.Home == "" || len(s.Problems) > 0 && s.env.Kind() == jsonedit.Absent { // the switch may be in what was not read
		return "unknown"
	}
	raw, err := store.ReadFile(project.Under(dirs.Claude, ".claude.json"), limit)
	if store.Missing(err) {
		raw, err = store.ReadFile(project.Under(dirs.Home, ".claude.json"), limit)
	}
	var state struct {
		AutoUpdates any `json:"autoUpdates"`
	}
	if text, _ := store.Decode(raw); bytes.Contains(text, []byte(`"autoUpdates"`)) {
		err = store.UnmarshalFile(".claude.json", text, &state)
	}
	switch {
	case err != nil && !store.Missing(err):
		return "unknown"
	case IsOff(fmt.Sprint(state.AutoUpdates)):
		return "off"
	}
	return "on"
}
