package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
)

const toldFile = "told"

// WithoutTold drops the upkeep that a start has shown already.
func (f Folder) WithoutTold(findings []finding.Finding) []finding.Finding {
	if !slices.ContainsFunc(findings, func(one finding.Finding) bool { return one.Upkeep }) {
		return findings
	}
	told := f.told()
	return slices.DeleteFunc(slices.Clone(findings), func(one finding.Finding) bool { return slices.Contains(told, toldKey(one)) })
}

// NoteTold remembers the upkeep among the findings.
func (f Folder) NoteTold(findings []finding.Finding) error {
	var keys []string
	for _, one := range findings {
		if one.Upkeep {
			keys = append(keys, toldKey(one))
		}
	}
	if len(keys) == 0 || f.dir == "" {
		return nil
	}
	keys = slices.Compact(slices.Sorted(slices.Values(append(keys, f.told()...))))
	return store.WriteVolatile(f.path(toldFile), store.Private, []byte(strings.Join(keys, "\n")))
}

func (f Folder) told() []string {
	text, _ := store.ReadText(f.path(toldFile), store.MaxConfig) // at worst they are told again
	return strings.Fields(text)
}

// toldKey leaves out the text, whose line numbers and sizes change while the advice does not.
func toldKey(f finding.Finding) string { return fmt.Sprintf("%s:%x", f.ID, xxhash.Sum64String(f.Fix)) }
