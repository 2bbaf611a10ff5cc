package check

import (
	"fmt"
	"path"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/probe"
)

const (
	workflowFolder = ".github/workflows"
	idWorkflow     = "workflow-unreadable"
	// maxWorkflowBytes bounds the text that a repository can make each start read.
	maxWorkflowBytes = 8 << 20
)

// leastMajor is the first release of an action that runs on Node 24, or 0 for one that we do not know.
func leastMajor(action string) int {
	switch strings.ToLower(action) {
	case "actions/checkout", "actions/setup-node":
		return 5
	case "actions/setup-python", "actions/upload-artifact":
		return 6
	case "actions/download-artifact":
		return 7
	}
	return 0
}

func (r *reading) workflows() []finding.Finding {
	var found []finding.Finding
	entries, err := r.root.List(workflowFolder)
	if err != nil {
		return []finding.Finding{finding.Unreadable(idWorkflow, finding.Advice, err)}
	}
	left := int64(maxWorkflowBytes)
	for _, entry := range entries {
		if extension := path.Ext(entry.Name()); extension != ".yml" && extension != ".yaml" {
			continue
		}
		file := path.Join(workflowFolder, entry.Name())
		text, err := r.root.ReadText(file, min(left, store.MaxConfig))
		if err != nil {
			found = append(found, finding.Unreadable(idWorkflow, finding.Advice, err))
		}
		left -= int64(len(text))
		found = append(found, pinsIn(file, text)...)
	}
	return found
}

func pinsIn(file, text string) []finding.Finding {
	var found []finding.Finding
	for i, line := range store.SplitLines(text) {
		action, ref := usedAction(line)
		least := leastMajor(action)
		if least == 0 {
			continue
		}
		if pin, ok := judgePin(action, ref, fmt.Sprintf("%s:%d", file, i+1), least); ok {
			found = append(found, pin)
		}
		if len(found) > 2*maxPerID {
			break
		}
	}
	return found
}

// usedAction reads a line such as "- uses: actions/checkout@v5".
func usedAction(line string) (action, ref string) {
	key, value, _ := strings.Cut(line, ":")
	if strings.Trim(key, " \t-{\"'") != "uses" {
		return "", ""
	}
	value = strings.TrimLeft(value, " \t\"'")
	if end := strings.IndexAny(value, " \t\"'#,}"); end >= 0 {
		value = value[:end]
	}
	action, ref, _ = strings.Cut(value, "@")
	return action, ref
}

func judgePin(action, ref, place string, least int) (finding.Finding, bool) {
	isHex := strings.Trim(ref, "0123456789abcdefABCDEF") == ""
	if isHex && len(ref) == 40 {
		return finding.Finding{
			ID: "action-sha-pin", Severity: finding.Advice,
			Text: fmt.Sprintf("%s@%s in %s pinned by SHA, review manually", action, ref[:7], place),
			Fix:  fmt.Sprintf("if it is v%d or later, add action-sha-pin to check.ignore", least),
		}, true
	}
	major, _, numbered := probe.CutNumber(strings.TrimPrefix(ref, "v"))
	if shortCommit := isHex && len(ref) >= 7; !numbered || shortCommit || major >= least {
		return finding.Finding{}, false
	}
	return finding.Finding{
		ID: "action-too-old", Severity: finding.Warning, Upkeep: true,
		Text: fmt.Sprintf("%s@%s in %s, bump to v%d", action, ref, place, least),
		Fix:  fmt.Sprintf("write %s@v%d", action, least),
	}, true
}
