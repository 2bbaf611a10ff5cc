package anywhere

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/claude"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/codex"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

const (
	refreshClaude = "run bootstrap to refresh ~/.claude/settings.json"
	syncModels    = "run bootstrap, or `agent_models.py sync`"
	interactive   = "interactive"
	notSet        = "not set"
)

// Drift compares what the agents are set to run with what anywhere-agents wants.
func (r Root) Drift(env *project.Env, onClaude claude.Setup, onCodex codex.Setup) []finding.Finding {
	return append(r.fromRegistry(env, onClaude, onCodex), codexNeeds(onCodex)...)
}

func (r Root) fromRegistry(env *project.Env, onClaude claude.Setup, onCodex codex.Setup) []finding.Finding {
	name, read := env.Getenv("AGENT_MODELS_FILE"), store.ReadText
	if name == "" {
		name, read = r.upstream("user/agent-models.json"), r.ReadText
	}
	text, err := read(name, store.MaxConfig)
	if store.Missing(err) {
		return nil
	}
	var models registry
	if err == nil {
		models, err = parseRegistry(name, text)
	}
	if err != nil {
		return []finding.Finding{{
			ID: "registry-unusable", Severity: finding.Warning, Text: fmt.Sprintf("model registry unusable (%v)", err), Fix: "correct " + name,
		}}
	}
	return slices.Concat(models.claudeDrift(onClaude), models.codexDrift(onCodex), models.agyDrift(env))
}

func drift(id, what, have, want, fix string) finding.Finding {
	return finding.Finding{ID: id, Severity: finding.Warning, Text: fmt.Sprintf("%s is %s but the registry says %s", what, have, want), Fix: fix}
}

func (r registry) claudeDrift(setup claude.Setup) []finding.Finding {
	if !setup.Installed {
		return nil
	}
	var findings []finding.Finding
	compare := func(key, unset string, setting claude.Setting, matches func(have, want string) bool) {
		have, want, fix := cmp.Or(setting.Value().Text, unset), r.want(interactive, "claude", key), refreshClaude
		if matches(have, want) {
			return
		}
		if setting.Process.Text != "" {
			have += " (from " + setting.Variable + " in the environment)"
			if matches(setting.Files.Text, want) {
				fix = "restart this session; if it persists, a shell or a project settings file sets " + setting.Variable
			}
		}
		findings = append(findings, drift("drift-claude-"+key, "Claude "+key, have, want, fix))
	}
	compare("effort", "default", setup.Settings.Effort(), strings.EqualFold)
	compare("model", notSet, setup.Settings.Model(), isClaudeModel)
	have, want := setup.Settings.Variable("CLAUDE_CODE_SUBAGENT_MODEL").Value().Text, r.want("worker", "claude", "model")
	if !isClaudeModel(have, want) {
		findings = append(findings, drift("drift-claude-subagent", "Claude subagent model", cmp.Or(have, notSet), want, refreshClaude))
	}
	return findings
}

// isClaudeModel takes a family's alias for any model of it, and ignores a suffix such as [1m].
func isClaudeModel(have, want string) bool {
	have, _, _ = strings.Cut(have, "[")
	return have == want || slices.Contains([]string{"fable", "opus", "sonnet", "haiku"}, want) && strings.HasPrefix(have, "claude-"+want+"-")
}

func (r registry) codexDrift(setup codex.Setup) []finding.Finding {
	if !setup.Installed || setup.Config != codex.ConfigRead {
		return nil
	}
	var findings []finding.Finding
	have := setup.Settings
	if want := r.want(interactive, "codex", "model"); have.Model != want && (have.Provider == "" || have.Provider == "openai") {
		findings = append(findings, drift("drift-codex-model", "Codex model", cmp.Or(have.Model, notSet), want, syncModels))
	}
	if want := r.want(interactive, "codex", "effort"); have.Effort != want {
		findings = append(findings, drift("drift-codex-effort", "Codex reasoning effort", cmp.Or(have.Effort, notSet), want, syncModels))
	}
	return findings
}

func (r registry) agyDrift(env *project.Env) []finding.Finding {
	path := cmp.Or(env.Getenv("ANTIGRAVITY_SETTINGS_FILE"), project.Under(env.Dirs.Home, ".gemini", "antigravity-cli", "settings.json"))
	settings, err := store.ReadValue(path, store.MaxConfig)
	if store.Missing(err) {
		return nil
	} else if err != nil {
		return []finding.Finding{finding.Unreadable("settings-unreadable", finding.Warning, err)}
	}
	want := func(key string) string { return r.want(interactive, "agy", key) }
	slug, have := want("model")+"-"+want("effort"), agyName(settings.Get("model").Text())
	fallback := want("fallback_model") + "-" + cmp.Or(want("fallback_effort"), want("effort"))
	if have == agyName(slug) || want("fallback_model") != "" && have == agyName(fallback) {
		return nil
	}
	return []finding.Finding{drift("drift-agy-model", "Agy model", cmp.Or(settings.Get("model").Text(), notSet), slug, syncModels)}
}

// agyName spells "Gemini 3.1 Pro (High)" and "gemini-3-pro-high" alike, without the version.
func agyName(model string) string {
	words := strings.FieldsFunc(strings.ToLower(model), func(r rune) bool { return strings.ContainsRune(" \t-()", r) })
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return strings.Trim(word, "0123456789.") == "" }), "-")
}

// docBytes is the project_doc_max_bytes that anywhere-agents' AGENTS.md needs.
const docBytes = 262144

// codexNeeds reports where Codex's config.toml falls short of what anywhere-agents is written for.
func codexNeeds(setup codex.Setup) []finding.Finding {
	if !setup.Installed || setup.Config != codex.ConfigRead {
		return nil
	}
	var findings []finding.Finding
	if _, _, old := codex.Floor(setup.Settings.Model); old {
		findings = append(findings, finding.Finding{
			ID: "codex-model-old", Severity: finding.Warning, Upkeep: true,
			Text: "Codex model " + setup.Settings.Model + " is older than the GPT-5.6 family", Fix: "set a newer model in config.toml",
		})
	}
	if setup.Settings.DocBytes < docBytes {
		findings = append(findings, finding.Finding{
			ID: "codex-doc-budget", Severity: finding.Warning, Upkeep: true,
			Text: fmt.Sprintf("Codex config.toml: set project_doc_max_bytes = %d (the default injects 32 KiB of AGENTS.md)", docBytes),
			Fix:  "put that above the file's first [table]",
		})
	}
	return findings
}
