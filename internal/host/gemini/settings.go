package gemini

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// readSettings adds the two things that keep Gemini CLI from running hooks: a switch, and a folder that it does not trust.
func readSettings(h *host.Host, env *project.Env) host.Settings {
	settings := h.ReadFiles(env, "hook")
	var enabled, trustEnabled store.Value
	for _, file := range settings.Files {
		config := file.Root.Get("hooksConfig")
		enabled = cmp.Or(config.Get("enabled"), enabled)
		if slices.Contains(config.Get("disabled").Texts(), self.Name) {
			settings.TurnOn = "take " + self.Name + " out of hooksConfig.disabled in " + file.Path
		}
		if file.Scope == host.InUser {
			trustEnabled = file.Root.Get("security").Get("folderTrust").Get("enabled")
		}
	}
	if enabled == "false" {
		settings.TurnOn = "set hooksConfig.enabled to true in its settings"
	}
	if trustEnabled != "false" && env.Getenv("GEMINI_CLI_TRUST_WORKSPACE") != "true" {
		list := cmp.Or(env.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), project.Under(h.Folder(env), "trustedFolders.json"))
		if rules, _ := h.ReadFile(list, "DO_NOT_TRUST"); distrusts(rules, env.Dir) { // Gemini CLI itself tells of a broken list
			settings.TrustFolder = "trust it with /permissions in Gemini CLI, or in " + list
		}
	}
	return settings
}

// distrusts goes by the rule with the longest path that covers dir. With none, Gemini CLI asks.
func distrusts(rules store.Value, dir string) (distrusted bool) {
	longest := 0
	for path, level := range rules.Members() {
		folder := path
		if level.Text() == "TRUST_PARENT" {
			folder = filepath.Dir(path)
		}
		if _, covers := (project.Project{Root: folder}).Rel(dir, dir); covers && len(path) > longest {
			longest, distrusted = len(path), strings.EqualFold(level.Text(), "DO_NOT_TRUST")
		}
	}
	return distrusted
}
