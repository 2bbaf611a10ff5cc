package install

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// launcher is the script that the plugin's hooks run. The Node plugin has our name, and not that.
const launcher = ".claude-plugin/launch.sh"

func (s *search) noteEnabled(id string, on bool) {
	if marketplace, ok := strings.CutPrefix(id, self.Name+"@"); ok && filepath.IsLocal(marketplace) {
		s.enabled[id] = on
	}
}

func (s *search) inPlugins() {
	var copies func(id string) []string
	switch s.Name {
	case "claude":
		copies = s.claudeCopies
	case "codex":
		copies = s.codexCopies
		s.readCodexPlugins()
	default:
		return
	}
	for _, id := range slices.Sorted(maps.Keys(s.enabled)) {
		if !s.enabled[id] {
			continue
		}
		for _, root := range copies(id) {
			if s.inPlugin(id, project.Under(root, "."+s.Name+"-plugin", "hooks.json")) {
				break
			}
		}
	}
}

func (s *search) inPlugin(id, file string) bool {
	var hooks []Hook
	for hook, command := range s.commands(s.read(file, launcher).Get("hooks")) {
		if strings.Contains(command, launcher) {
			hooks = append(hooks, hook)
		}
	}
	if len(hooks) > 0 {
		s.found = append(s.found, Registration{Scope: Plugin, File: file, Plugin: id, Hooks: hooks})
	}
	return len(hooks) > 0
}

// claudeCopies returns the folders into which Claude Code has installed a plugin.
func (s *search) claudeCopies(id string) []string {
	installs := s.read(project.Under(s.Folder, "plugins", "installed_plugins.json"), id).Get("plugins").Get(id)
	var roots []string
	for _, install := range listed(installs) {
		roots = append(roots, install.Get("installPath").Text())
	}
	return roots
}

func (s *search) readCodexPlugins() {
	text := s.textWith(project.Under(s.Folder, "config.toml"), self.Name+"@")
	if text == nil {
		return
	}
	var config struct {
		Plugins map[string]struct{ Enabled *bool }
	}
	if toml.Unmarshal(text, &config) != nil {
		return // Codex does not start with such a file, and the check names its line
	}
	for id, plugin := range config.Plugins {
		s.noteEnabled(id, plugin.Enabled == nil || *plugin.Enabled)
	}
}

// codexCopies returns the folder of each version that Codex has of a plugin.
func (s *search) codexCopies(id string) []string {
	name, marketplace, _ := strings.Cut(id, "@")
	folder := project.Under(s.Folder, "plugins", "cache", marketplace, name)
	versions, err := os.ReadDir(folder)
	s.note(err)
	var roots []string
	for _, version := range slices.Backward(versions) {
		if version.IsDir() {
			roots = append(roots, filepath.Join(folder, version.Name()))
		}
	}
	return roots
}

// enabledPlugin names our plugin if it is on everywhere, and not just in this project.
func (in *Installer) enabledPlugin(h Host) string {
	s := search{Host: h, env: in.env, enabled: map[string]bool{}}
	s.inSettings(User, h.Settings())
	s.inPlugins()
	if len(s.found) == 0 {
		return ""
	}
	return s.found[len(s.found)-1].Plugin
}
