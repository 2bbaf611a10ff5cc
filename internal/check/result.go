package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Result is one check.
type Result struct {
	// Findings are scrubbed, and in the order of their subjects.
	Findings []finding.Finding `json:"findings"`
	// Ignored has the id of each kind of finding that check.ignore kept out.
	Ignored []string `json:"ignored"`
	Facts
	// Completed is false when a part of the check itself failed.
	Completed bool `json:"completed"`
	// Full says that a start shows all seven lines, and Gated that the model must acknowledge them.
	Full, Gated bool `json:"-"`
}

const (
	// maxPerID keeps one broken file from burying every other finding.
	maxPerID = 50
	maxCells = 400
)

// take keeps the findings that are not ignored, each once, and fit to be shown.
func (r *Result) take(env *project.Env, found []finding.Finding) {
	r.Findings, r.Ignored, r.Completed = []finding.Finding{}, []string{}, true
	ignore, counts := slices.Concat(env.Config().Ignore, env.Owner().Ignore), map[string]int{}
	for _, f := range found {
		r.Completed = r.Completed && f.ID != idCheckFailed
		if slices.ContainsFunc(ignore, func(id string) bool { return strings.EqualFold(id, f.ID) }) {
			if !slices.Contains(r.Ignored, f.ID) {
				r.Ignored = append(r.Ignored, f.ID)
			}
			continue
		}
		f.Text, f.Fix = term.Cut(term.Scrub(f.Text), maxCells), term.Cut(term.Scrub(f.Fix), maxCells)
		if slices.Contains(r.Findings, f) {
			continue
		}
		switch counts[f.ID]++; {
		case counts[f.ID] <= maxPerID:
			r.Findings = append(r.Findings, f)
		case counts[f.ID] == maxPerID+1:
			f.Text, f.Fix = fmt.Sprintf("there is more of %s than the %d shown", f.ID, maxPerID), "fix those, and check again"
			r.Findings = append(r.Findings, f)
		}
	}
}
