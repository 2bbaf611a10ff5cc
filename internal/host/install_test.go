package host

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/google/go-cmp/cmp"

	"github.com/sessionorchestrator/session-orchestrator/internal/install"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/phases"
)

func TestInstallRegistersTheEventsOfEachAdapter(t *testing.T) {
	for _, h := range install.Hosts(project.NewEnv("", "", "", time.Time{}, func(string) string { return "" })) {
		from, _ := adapterFor(phases.Host(h.Name))
		want := slices.Sorted(maps.Keys(from.events))
		if h.Name == string(phases.Cursor) { // its own names, and not those of Claude Code
			want = slices.DeleteFunc(want, func(name string) bool { return strings.IndexFunc(name, unicode.IsUpper) == 0 })
		}
		if diff := cmp.Diff(want, slices.Sorted(slices.Values(h.Events))); diff != "" || h.Events[0] != from.start {
			t.Errorf("%s, which starts with %s:\n%s", h.Name, h.Events[0], diff)
		}
	}
}
