package anywhere

import (
	"fmt"

	"github.com/sessionorchestrator/session-orchestrator/internal/check/agent"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
)

// docBytes is the project_doc_max_bytes that anywhere-agents' AGENTS.md needs.
const docBytes = 262144

// CodexNeeds reports where Codex's config.toml falls short of what anywhere-agents is written for.
func CodexNeeds(codex agent.Codex) []finding.Finding {
	if !codex.Installed || codex.Config != agent.ConfigRead {
		return nil
	}
	var findings []finding.Finding
	if generation, isGPT := agent.GenerationOf(codex.Settings.Model); isGPT && !generation.AtLeast(5, 6) {
		findings = append(findings, finding.Finding{
			ID: "codex-model-old", Severity: finding.Warning,
			Text: "Codex model " + codex.Settings.Model + " is older than the GPT-5.6 family", Fix: "set a newer model in config.toml",
		})
	}
	if codex.Settings.DocBytes < docBytes {
		findings = append(findings, finding.Finding{
			ID: "codex-doc-budget", Severity: finding.Warning,
			Text: fmt.Sprintf("Codex config.toml: set project_doc_max_bytes = %d (the default injects 32 KiB of AGENTS.md)", docBytes),
			Fix:  "put that above the file's first [table]",
		})
	}
	return findings
}
