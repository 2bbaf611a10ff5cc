package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// headerSandbox shows the full banner, and has no host's program to ask for a version.
func headerSandbox(t *testing.T) *sandbox {
	t.Helper()
	s := newSandbox(t)
	s.write("CLAUDE.md", "## Session Config\nsession-banner: full\n")
	s.env = append(s.env, "PATH=", "DO_NOT_TRACK=1", "XDG_STATE_HOME="+s.path("~/state"), "CLAUDE_PID="+strconv.Itoa(os.Getpid()))
	return s
}

// headerOfStart returns the header that a start shows, down to its rule.
func headerOfStart(s *sandbox, host, id, source, model string) string {
	s.t.Helper()
	shown := s.hook(host, "SessionStart", fields{"session_id": id, "source": source, "model": model})
	wantLacks(s.t, shown.Model, "ORCHESTRATOR")
	wantLacks(s.t, shown.Person, "\x1b", "LIVE")
	above, _, ok := strings.Cut(shown.Person, "──\n")
	if !ok {
		return ""
	}
	return above + "──"
}

func headerSwitchBranch(s *sandbox, branch string) {
	s.write(".git/HEAD", "ref: refs/heads/"+branch+"\n")
}

func TestHeaderOpensTheFullBannerAtTheHostsWidth(t *testing.T) {
	for setting, want := range map[string]int{"": 80, "50": 50, "140": 140} {
		s := headerSandbox(t)
		s.env = append(s.env, "COLUMNS="+setting)
		shown := headerOfStart(s, "claude", "s1", "startup", "opus")
		wantContains(t, shown, "ORCHESTRATOR", "MODEL  opus · Claude Code", "· main")
		var widths []int
		for row := range strings.SplitSeq(shown, "\n") {
			widths = append(widths, term.Width(row))
		}
		if got := slices.Max(widths); got != want-6 {
			t.Errorf("with COLUMNS=%s the widest row has %d cells:\n%s", setting, got, shown)
		}
	}
}

func TestHeaderIsOnlyInTheFullBanner(t *testing.T) {
	s := headerSandbox(t)
	if shown := headerOfStart(s, "claude", "s1", "compact", "opus"); shown != "" {
		t.Errorf("after a compaction:\n%s", shown)
	}
	s.write("CLAUDE.md", "")
	if shown := headerOfStart(s, "claude", "s2", "startup", "opus"); shown != "" {
		t.Errorf("in a brief banner:\n%s", shown)
	}
}

func TestHeaderAfterClearChangesOnlyTheModel(t *testing.T) {
	s := headerSandbox(t)
	launch := headerOfStart(s, "claude", "s1", "startup", "model-a")
	headerSwitchBranch(s, "later")
	s.write("skills/new/SKILL.md", "")
	s.hook("claude", "Stop", fields{"model": "model-b", "permission_mode": "plan"})
	want := strings.Replace(launch, "model-a", "model-b", 1)
	for _, ids := range [][2]string{{"s1", "s2"}, {"s2", "s3"}} { // s2 reports no model of its own
		s.hook("claude", "SessionEnd", fields{"session_id": ids[0], "reason": "clear"})
		if got := headerOfStart(s, "claude", ids[1], "clear", ""); got != want || got == launch {
			t.Errorf("after clearing %s:\n%s\nwant:\n%s", ids[0], got, want)
		}
	}
	wantContains(t, headerOfStart(s, "claude", "s4", "startup", "model-c"), "model-c", "· later", "1 skill")
}

func TestCheckAndHeaderAgreeOnTheModelAfterClear(t *testing.T) {
	s := headerSandbox(t)
	headerOfStart(s, "claude", "s1", "startup", "model-a")
	s.hook("claude", "SessionEnd", fields{"reason": "clear"})
	shown := s.hook("claude", "SessionStart", fields{"session_id": "s2", "source": "clear"}).Person
	wantContains(t, shown, "MODEL  model-a", "· model-a · effort")
}

func TestHeaderCountsItsOwnSessionWhoseProcessIsUnknown(t *testing.T) {
	s := headerSandbox(t)
	s.env = append(s.env, "CLAUDE_PID=")
	wantContains(t, headerOfStart(s, "claude", "s1", "startup", ""), "1 live · 1 here")
}

func TestHeaderAfterClearInCodexWhichEndsNoSession(t *testing.T) {
	s := headerSandbox(t)
	launch := headerOfStart(s, "codex", "s1", "startup", "model-a")
	headerSwitchBranch(s, "later")
	if got := headerOfStart(s, "codex", "s2", "clear", "model-b"); got != strings.Replace(launch, "model-a", "model-b", 1) || got == launch {
		t.Errorf("got:\n%s\nafter:\n%s", got, launch)
	}
}

func TestHeaderAfterClearIsThatWindows(t *testing.T) {
	s := headerSandbox(t)
	first := headerOfStart(s, "claude", "s1", "startup", "model-a")
	s.hook("claude", "Stop", fields{"permission_mode": "plan"})
	other := *s
	other.env = append(slices.Clone(s.env), "CLAUDE_PID="+strconv.Itoa(os.Getppid()))
	wantContains(t, headerOfStart(&other, "claude", "t1", "startup", "model-b"), "2 live · 2 here", "another Claude Code session")

	s.hook("claude", "SessionEnd", fields{"reason": "clear"})
	other.hook("claude", "SessionEnd", fields{"session_id": "t1", "reason": "clear"})
	if got := headerOfStart(s, "claude", "s2", "clear", ""); got != first {
		t.Errorf("got:\n%s\nwant:\n%s", got, first)
	}
}

func headerLaunchFile(s *sandbox) string {
	return filepath.Join(s.path("~/state"), "session-orchestrator", "header", project.At(s.repo).Key()+".json")
}

func TestHeaderAfterClearReadsAfreshWithoutALaunch(t *testing.T) {
	for name, spoil := range map[string]func(*sandbox){
		"missing":  func(*sandbox) {},
		"torn":     func(s *sandbox) { s.write(headerLaunchFile(s), `{"launches":[{"host":"cla`) },
		"deep":     func(s *sandbox) { s.write(headerLaunchFile(s), `{"x":`+strings.Repeat("[", 500_000)) },
		"a folder": func(s *sandbox) { s.write(filepath.Join(headerLaunchFile(s), "file"), "") },
		"endless": func(s *sandbox) {
			s.write(headerLaunchFile(s)+".lock", "")
			if err := os.Symlink("/dev/zero", headerLaunchFile(s)); err != nil {
				s.t.Skip(err)
			}
		},
		"a FIFO": func(s *sandbox) {
			s.write(headerLaunchFile(s)+".lock", "")
			if err := s.command("mkfifo", headerLaunchFile(s)).Run(); err != nil {
				s.t.Skip(err)
			}
		},
		"no home": func(s *sandbox) { s.env = append(s.env, "HOME=", "USERPROFILE=", "XDG_STATE_HOME=") },
	} {
		t.Run(name, func(t *testing.T) {
			s := headerSandbox(t)
			spoil(s)
			wantContains(t, headerOfStart(s, "claude", "s1", "clear", ""), "not reported yet", "· main")
		})
	}
}

func TestHeaderSnapshotOpensWhole(t *testing.T) {
	stored, err := os.ReadFile("testdata/snapshots/v1/header/launches.json")
	must(t, err)
	s := headerSandbox(t)
	s.write(headerLaunchFile(s), string(stored))
	wantContains(t, headerOfStart(s, "claude", "s2", "clear", ""), "NIGHT SHIFT", "claude-opus-5 · Claude Code", "~/code/shop · refunds",
		"3 live · 2 here", "4 skills · 11 hooks", "12 learnings · 1.2k sessions", "another Codex session")
}
