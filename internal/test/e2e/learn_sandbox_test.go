//go:build linux

package e2e

import (
	"os"
	"strings"
	"testing"
)

// confined returns the sandbox as a host's would have it: its folders are read-only, apart from the working one.
func (s *sandbox) confined() *sandbox {
	inside := *s
	const script = `mount --bind "$0" "$0" && mount --bind "$1" "$1" && mount -o remount,bind,ro "$0" && cd "$1" &&
		{ [ ! -d .git ] || { mount --bind .git .git && mount -o remount,bind,ro .git; }; } && shift && exec "$@"`
	inside.wrapper = []string{"unshare", "--map-root-user", "--mount", "sh", "-c", script, s.path(".."), s.dir, "session-orchestrator"}
	if got := inside.try("", "--version"); got.status != 0 {
		s.t.Skip("needs mount namespaces: " + got.stderr)
	}
	return &inside
}

func TestLearnFromASandbox(t *testing.T) {
	for _, dir := range []string{".", "web/src", "../tree"} {
		for _, shared := range []bool{false, true} {
			s := newSandbox(t)
			s.write("web/src/app.js", "")
			s.learn("old")
			s.learn("unwanted")
			if shared {
				s.run("memory", "share")
			}
			s.git("add", "-A")
			s.git("commit", "-qm", "start")
			s.git("worktree", "add", "-q", "../tree")
			s.dir = s.path(dir)
			inside := s.confined()
			inside.learn("new")
			inside.learn("mine", "--private")
			inside.run("memory", "edit", "old", "--insight", "Edited.")
			inside.try("", "memory", "forget", "unwanted")
			if got := inside.try("", "memory", "add", "--user", "--subject", "s", "--insight", "i"); got.status != 1 || !strings.Contains(got.stderr, "sandbox") {
				t.Errorf("%s: --user gave %+v", dir, got)
			}
			check := func(when string, got map[string]learnRecord) {
				if len(got) != 3 || got["old"].Insight != "Edited." || got["new"].ID == "" || got["mine"].ID == "" {
					t.Errorf("%s, shared %v, %s: %+v", dir, shared, when, got)
				}
			}
			check("inside", inside.learned())
			wantLacks(t, s.git("status", "--porcelain"), "??")
			wantLacks(t, s.read(".git/session-orchestrator/journal.jsonl"), "About new")

			wantLacks(t, s.hook("codex", "PostToolUse", fields{"tool_name": "Bash"}).Raw, "⚠")
			ledger := s.read(learnLedger) + s.read("../tree/"+learnLedger)
			wantContains(t, ledger, "About new", "Edited.")
			wantLacks(t, ledger, "mine")
			wantLacks(t, s.read(".git/session-orchestrator/journal.jsonl"), "unwanted")
			if _, err := os.Stat(s.path("web/src/.orchestrator-journal")); err == nil {
				t.Error("the waiting folder is still there")
			}
			s.dir = s.repo
			s.git("worktree", "remove", "--force", "../tree")
			s.git("reset", "-q", "--hard")
			s.git("clean", "-qfdx")
			check("afterwards", s.learned())
		}
	}
}
