//go:build clients && linux

package clients

import (
	"slices"
	"strings"
	"testing"
)

func TestHeaderIsNotWrappedAndComesBackAfterClear(t *testing.T) {
	each(t, []client{claude, codex}, func(t *testing.T, r *rig, c client) {
		r.env = append(r.env, "DO_NOT_TRACK=1")
		r.write("CLAUDE.md", "## Session Config\nsession-banner: full\n")
		s := r.open(c)
		wantWholeHeader(t, s.play())

		r.run("git", "checkout", "-q", "-b", "later")
		s.say("/clear")
		s.Until("the first turn is gone", func() bool { return !strings.Contains(s.Screen(), "DONE-") })
		wantWholeHeader(t, s.play())
		s.quit()
	})
}

func wantWholeHeader(t *testing.T, screen string) {
	t.Helper()
	wantContains(t, screen, "ORCHESTRATOR", "~/project · main")
	wantLacks(t, screen, "not reported yet", "· configured")
	rows := strings.Split(screen, "\n")
	rule := slices.IndexFunc(rows, func(row string) bool { return strings.HasPrefix(row, "    ") && strings.Contains(row, "────") })
	if rule < 0 || !strings.Contains(rows[rule+1], "📦") {
		t.Errorf("the check does not follow the header's rule at once:\n%s", screen)
	}
}
