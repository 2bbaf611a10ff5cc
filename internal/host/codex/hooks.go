package codex

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/yesno"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Hooks reads the files of hooks, and gives them with what config.toml says of them. Its own Problems are not among theirs.
func (s Settings) Hooks() host.Settings {
	hooks := s.host.ReadFiles(s.env, s.host.HookArguments())
	if s.hooksOff {
		hooks.TurnOn = "set hooks = true under [features] in its config.toml"
	}
	if s.state != ConfigUnreadable {
		hooks.Trusts = s.trustsHook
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

// trustsHook reports whether the user has trusted a hook, and left it on.
func (s Settings) trustsHook(file host.File, hook host.Entry) bool {
	trusts := func(source string) bool {
		state := s.user.table("hooks").table("state").table(trustKey(source, hook))
		return state.text("trusted_hash") != "" && !yesno.No(state.text("enabled"))
	}
	if file.Scope == host.InPlugin {
		return trusts(file.Plugin + ":" + s.host.PluginHooks())
	}
	if trusts(file.Path) {
		return true
	}
	folder, err := filepath.EvalSymlinks(filepath.Dir(file.Path)) // Codex may know it by either name
	return err == nil && trusts(filepath.Join(folder, filepath.Base(file.Path)))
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
