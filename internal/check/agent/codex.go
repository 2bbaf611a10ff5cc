package agent

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// ConfigState is what became of reading config.toml.
type ConfigState string

// The states.
const (
	ConfigRead       ConfigState = "read"
	ConfigAbsent     ConfigState = "absent"
	ConfigUnreadable ConfigState = "unreadable"
)

// Codex is what is known of the Codex CLI.
type Codex struct {
	Program
	Config   ConfigState `json:"config"`
	Model    Value       `json:"model"`
	Effort   Value       `json:"effort"`
	Tier     Value       `json:"tier"`
	FastMode Value       `json:"fast_mode"`

	// Settings are what a new session would start with, whatever this one runs.
	Settings CodexSettings `json:"-"`
}

// CodexSettings are the user's config.toml, under its active profile and a trusted project's own.
type CodexSettings struct {
	Path                          string
	Model, Effort, Tier, Provider string
	FastMode                      string
	// DocBytes is project_doc_max_bytes, if HasDocBytes.
	DocBytes    int64
	HasDocBytes bool
	// HooksOff is true when the hooks feature is turned off.
	HooksOff bool
	// Problems are the files that could not be read.
	Problems []error

	hookStates table
}

// table is a TOML table. Other tools' keys share the file, so no shape is assumed.
type table map[string]any

// ReadCodex asks the live session first, and config.toml after. It leaves Program to the caller.
func ReadCodex(env *project.Env, live Live) Codex {
	settings, state := readCodexSettings(env)
	return Codex{
		Config:   state,
		Model:    cmp.Or(from(Running, live.Model), from(Configured, settings.Model)),
		Effort:   cmp.Or(from(Running, live.Effort), from(Configured, settings.Effort)),
		Tier:     from(Configured, settings.Tier),
		FastMode: from(Configured, settings.FastMode),
		Settings: settings,
	}
}

func readCodexSettings(env *project.Env) (CodexSettings, ConfigState) {
	settings := CodexSettings{Path: project.Under(env.Dirs.Codex, "config.toml")}
	text, err := store.ReadText(settings.Path, store.MaxConfig)
	if store.Missing(err) {
		return settings, ConfigAbsent
	}
	user, ok := settings.parse(settings.Path, text, err)
	if !ok {
		return settings, ConfigUnreadable
	}
	settings.hookStates = user.table("hooks").table("state")
	settings.apply(user)
	settings.apply(user.table("profiles").table(user.text("profile")))
	if found, ok := env.Project(); ok && user.trusts(found) {
		const name = ".codex/config.toml"
		if text, err := found.ReadText(name, store.MaxConfig); !store.Missing(err) {
			own, _ := settings.parse(name, text, err)
			settings.apply(own)
		}
	}
	return settings, ConfigRead
}

// parse notes why a file could not be read or decoded.
func (s *CodexSettings) parse(path, text string, err error) (table, bool) {
	var parsed map[string]any
	if err == nil {
		err = tomlError(path, toml.Unmarshal([]byte(text), &parsed))
	}
	if err != nil {
		s.Problems = append(s.Problems, err)
		return nil, false
	}
	return parsed, true
}

// ErrNotTOML marks a file that was read, but could not be decoded.
var ErrNotTOML = errors.New("not valid TOML")

func tomlError(path string, err error) error {
	if err == nil {
		return nil
	}
	failed := &store.FileError{Path: path, Err: fmt.Errorf("%w (%s)", ErrNotTOML, strings.TrimPrefix(err.Error(), "toml: "))}
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		failed.Line, _ = located.Position()
	}
	return failed
}

func (s *CodexSettings) apply(t table) {
	s.Model = cmp.Or(t.text("model"), s.Model)
	s.Effort = cmp.Or(t.text("model_reasoning_effort"), s.Effort)
	s.Tier = cmp.Or(t.text("service_tier"), s.Tier)
	s.Provider = cmp.Or(t.text("model_provider"), s.Provider)
	features := t.table("features")
	if fast := features.text("fast_mode"); fast != "" {
		s.FastMode = strconv.FormatBool(IsOn(fast))
	}
	if hooks := cmp.Or(features.text("hooks"), features.text("codex_hooks")); hooks != "" {
		s.HooksOff = IsOff(hooks)
	}
	if bytes, err := strconv.ParseInt(t.text("project_doc_max_bytes"), 10, 64); err == nil {
		s.DocBytes, s.HasDocBytes = bytes, true
	}
}

// TrustsHook reports whether the user has trusted the hook that Codex files under key, and left it on.
func (s *CodexSettings) TrustsHook(key string) bool {
	state := s.hookStates.table(key)
	return state.text("trusted_hash") != "" && !IsOff(state.text("enabled"))
}

func (t table) trusts(found project.Project) bool {
	projects := t.table("projects")
	return cmp.Or(projects.table(found.Root).text("trust_level"), projects.table(found.Main).text("trust_level")) == "trusted"
}

func (t table) table(key string) table {
	inner, _ := t[key].(map[string]any)
	return inner
}

func (t table) text(key string) string {
	switch value := t[key].(type) {
	case string:
		return strings.TrimSpace(value)
	case bool:
		return strconv.FormatBool(value)
	case int64:
		return strconv.FormatInt(value, 10)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return ""
}
