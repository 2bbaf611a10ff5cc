package claude

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/yesno"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Settings are Claude Code's files under the process's environment.
type Settings struct {
	host.Settings
	host *host.Host
	env  *project.Env
	// model, effort and noHooks are as the last file to have each left it.
	model, effort, noHooks string
	// variables is the user settings' env block.
	variables store.Value
}

func readSettings(h *host.Host, env *project.Env) Settings {
	s := Settings{Settings: h.ReadFiles(env, ""), host: h, env: env}
	s.Files = slices.DeleteFunc(s.Files, func(file host.File) bool { return !s.Note(s.take(file)) })
	if yesno.Yes(s.noHooks) {
		s.TurnOn = "remove disableAllHooks from its settings"
	}
	return s
}

func (s *Settings) take(file host.File) error {
	var model, effort, noHooks, variables, plugins store.Value
	_ = store.Fields{ // a Value takes any type
		"model": &model, "effortLevel": &effort, "disableAllHooks": &noHooks, "env": &variables, "enabledPlugins": &plugins,
	}.Decode(file.Root)
	switch {
	case variables != "" && !variables.IsObject():
		return &store.FileError{Path: file.Path, Err: errors.New(`"env" is not a JSON object`)}
	case file.Scope == host.InUser:
		s.variables = variables
	}
	s.model, s.effort, s.noHooks = cmp.Or(scalar(model), s.model), cmp.Or(scalar(effort), s.effort), cmp.Or(scalar(noHooks), s.noHooks)
	for id, on := range plugins.Members() {
		s.NotePlugin(id, on == "true")
	}
	return nil
}

// Hooks adds the plugins' files to those that were read.
func (s Settings) Hooks() host.Settings {
	s.ReadPlugins(s.host, func(id string) (copies []string) {
		installed, err := s.host.ReadFile(project.Under(s.host.Folder(s.env), "plugins", "installed_plugins.json"), id)
		s.Note(err)
		for install := range installed.Get("plugins").Get(id).Items() {
			copies = append(copies, install.Get("installPath").Text())
		}
		return copies
	})
	return s.Settings
}

// scalar is a JSON string, number or boolean as text, since people write any of them.
func scalar(value store.Value) string {
	if value.IsString() || value.IsObject() || value.IsArray() || value == "null" {
		return value.Text()
	}
	return string(value)
}

// Setting is one of Claude Code's, as a variable and as the files give it.
type Setting struct {
	Variable       string
	Process, Files host.Value
}

// Value returns the one that wins.
func (s Setting) Value() host.Value { return cmp.Or(s.Process, s.Files) }

// Variable looks in the process's environment, and then in the user settings' env block.
func (s Settings) Variable(name string) Setting {
	setting := Setting{Variable: name, Files: host.Configured.Value(scalar(s.variables.Get(name)))}
	if s.env != nil {
		setting.Process = host.Environment.Value(s.env.Getenv(name))
	}
	return setting
}

// Model is the model that a session starts with.
func (s Settings) Model() Setting {
	return s.variableOr("ANTHROPIC_MODEL", s.model)
}

// Effort is the effort level that a session starts with.
func (s Settings) Effort() Setting {
	return s.variableOr("CLAUDE_CODE_EFFORT_LEVEL", s.effort)
}

func (s Settings) variableOr(name, key string) Setting {
	setting := s.Variable(name)
	setting.Files = cmp.Or(setting.Files, host.Configured.Value(key))
	return setting
}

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
