package codex

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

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
	if err == nil {
		err = misshapen(path, parsed)
	}
	if err != nil {
		s.Problems = append(s.Problems, err)
		return nil, false
	}
	return parsed, true
}

// misshapen returns an error for a table that is written as something else. Codex does not start then.
func misshapen(path string, config table) error {
	for _, key := range []string{"hooks", "features", "mcp_servers", "model_providers", "plugins", "profiles", "projects"} {
		if config[key] != nil && config.table(key) == nil {
			return &store.FileError{Path: path, Err: fmt.Errorf("%s must be a table, written [%[1]s] or [%[1]s.NAME]; Codex rejects the file", key)}
		}
	}
	hooks := maps.Clone(config.table("hooks"))
	if delete(hooks, "state"); len(hooks) == 0 { // as for most, who then pay for no encoder
		return nil
	}
	asJSON, err := store.Marshal(table{"hooks": hooks})
	if err == nil {
		err = host.CommonShape.Check(store.Value(asJSON))
	}
	if err != nil {
		return &store.FileError{Path: path, Err: fmt.Errorf("%w; Codex rejects the file", err)}
	}
	return nil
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

// Hooks reads the files of hooks, and gives them with what config.toml says of them. Its own Problems are not among theirs.
func (s Settings) Hooks() host.Settings {
	hooks := s.host.ReadFiles(s.env, s.host.HookArguments())
	if s.hooksOff {
		hooks.TurnOn = "set hooks = true under [features] in its config.toml"
	}
	if s.state != ConfigUnreadable {
		hooks.Trust = s.trustOf
	}
	plugins := s.user.table("plugins")
	for id := range plugins {
		hooks.NotePlugin(id, !yesno.No(plugins.table(id).text("enabled")))
	}
	hooks.ReadPlugins(s.host, func(id string) (copies []string) {
		name, marketplace, _ := strings.Cut(id, "@")
		folder := project.Under(s.host.Folder(s.env), "plugins", "cache", marketplace, name)
		versions, err := os.ReadDir(folder)
		hooks.Note(err)
		for _, version := range slices.Backward(versions) {
			if version.IsDir() {
				copies = append(copies, filepath.Join(folder, version.Name()))
			}
		}
		return copies
	})
	return hooks
}

// trustOf returns the hashes by which the user has trusted a hook, if they have and left it on.
func (s Settings) trustOf(file host.File, hook host.Entry) string {
	trusts := func(source string) string {
		state := s.user.table("hooks").table("state").table(trustKey(source, hook))
		if state.text("trusted_hash") == "" || yesno.No(state.text("enabled")) {
			return ""
		}
		return state.text("trusted_hash") + state.text("trusted_content_hash")
	}
	if file.Scope == host.InPlugin {
		return trusts(file.Plugin + ":" + s.host.PluginHooks())
	}
	if record := trusts(file.Path); record != "" {
		return record
	}
	folder, _ := filepath.EvalSymlinks(filepath.Dir(file.Path)) // Codex may know it by either name
	return trusts(filepath.Join(folder, filepath.Base(file.Path)))
}

// trustKey is the name under which Codex keeps a hook's trust: SOURCE:session_start:0:0.
func trustKey(source string, hook host.Entry) string {
	var event strings.Builder
	for i, letter := range hook.Event {
		if i > 0 && unicode.IsUpper(letter) {
			event.WriteByte('_')
		}
		event.WriteRune(unicode.ToLower(letter))
	}
	return fmt.Sprintf("%s:%s:%d:%d", source, event.String(), hook.Group, hook.Index)
}
