package check

import (
	"fmt"
	"os"
	"path"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/agent"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// codexDocBytes is how much of the instructions Codex reads unless it is told otherwise.
const codexDocBytes = 32 << 10

// instructions weighs the AGENTS.md files against Codex's budget. Codex cuts them without a word.
func (r *reading) instructions() []finding.Finding {
	found, ok := r.env.Project()
	if !ok || r.Codex.Config == agent.ConfigUnreadable {
		return nil
	}
	budget := int64(codexDocBytes)
	if r.Codex.Settings.HasDocBytes {
		budget = r.Codex.Settings.DocBytes
	}
	names, total := instructionFiles(found, r.env.Dir)
	if total <= budget || budget <= 0 { // a budget of 0 is how one turns them off
		return nil
	}
	severity := finding.Advice
	if r.Codex.Installed || r.Codex.Config == agent.ConfigRead {
		severity = finding.Warning
	}
	return []finding.Finding{{
		ID: "agents-md-too-large", Severity: severity,
		Text: fmt.Sprintf("Codex reads only %d of the %d bytes in %s", budget, total, term.List(names, 3)),
		Fix: fmt.Sprintf("shorten it, or set project_doc_max_bytes = %d at the top of Codex's config.toml",
			(total/codexDocBytes+1)*codexDocBytes),
	}}
}

// instructionFiles follows Codex: one file from each folder, from the root down to dir.
func instructionFiles(found project.Project, dir string) (names []string, total int64) {
	folders := []string{""}
	if rel, ok := found.Rel(found.Root, dir); ok && rel != "." {
		for name := range strings.SplitSeq(rel, "/") {
			folders = append(folders, path.Join(folders[len(folders)-1], name))
		}
	}
	for _, folder := range folders {
		for _, name := range []string{path.Join(folder, "AGENTS.override.md"), path.Join(folder, "AGENTS.md")} {
			resolved, _ := found.Resolve(name) // a refused path is empty, and names no file
			if info, err := os.Stat(resolved); err == nil && info.Mode().IsRegular() {
				names, total = append(names, name), total+info.Size()
				break
			}
		}
	}
	return names, total
}
