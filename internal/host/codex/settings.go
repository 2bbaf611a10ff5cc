package codex

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/yesno"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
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

// Settings are the user's config.toml, under its active profile and a trusted project's own.
type Settings struct {
	state                         ConfigState
	Model, Effort, Tier, Provider string
	FastMode                      string
	// DocBytes is project_doc_max_bytes.
	DocBytes int64
	// hooksOff is true when the hooks feature is turned off.
	hooksOff bool
	// Problems are the files that could not be read.
	Problems []error

	host *host.Host
	env  *project.Env
	user table
}

// table is a TOML table. Other tools' keys share the file, so no shape is assumed.
type table map[string]any

func readSettings(h *host.Host, env *project.Env) Settings {
	settings, path := Settings{host: h, env: env, state: ConfigAbsent, DocBytes: DocBytes}, project.Under(h.Folder(env), "config.toml")
	text, err := store.ReadText(path, store.MaxConfig)
	if store.Missing(err) {
		return settings
	}
	user, ok := settings.parse(path, text, err)
	if !ok {
		settings.state = ConfigUnreadable
		return settings
	}
	settings.user, settings.state = user, ConfigRead
	settings.apply(user)
	settings.apply(user.table("profiles").table(user.text("profile")))
	if found, ok := env.Project(); ok && user.trusts(found) {
		const name = ".codex/config.toml"
		if text, err := found.ReadText(name, store.MaxConfig); !store.Missing(err) {
			own, _ := settings.parse(name, text, err)
			settings.apply(own)
		}
	}
	return settings
}

// parse notes why a file could not be read or decoded.
func (s *Settings) parse(path, text string, err error) (table, bool) {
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

func (s *Settings) apply(t table) {
	s.Model = cmp.Or(t.text("model"), s.Model)
	s.Effort = cmp.Or(t.text("model_reasoning_effort"), s.Effort)
	s.Tier = cmp.Or(t.text("service_tier"), s.Tier)
	s.Provider = cmp.Or(t.text("model_provider"), s.Provider)
	features := t.table("features")
	if fast := features.text("fast_mode"); fast != "" {
		s.FastMode = strconv.FormatBool(yesno.Yes(fast))
	}
	if hooks := cmp.Or(features.text("hooks"), features.text("codex_hooks")); hooks != "" {
		s.hooksOff = yesno.No(hooks)
	}
	if bytes, err := strconv.ParseInt(t.text("project_doc_max_bytes"), 10, 64); err == nil {
		s.DocBytes = bytes
	}
}

func (t table) trusts(found project.Project) bool {
	projects := t.table("projects")
	return cmp.Or(projects.table(found.Root).text("trust_level"), projects.table(found.Main).text("trust_level")) == "trusted"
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

func (t table) table(key string) table {
	inner, _ := t[key].(map[string]any)
	return inner
}
