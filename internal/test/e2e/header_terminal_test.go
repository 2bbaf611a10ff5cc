package e2e

import (
	"strings"
	"testing"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/test/e2e/terminal"
)

// headerQueries are what a program may ask a terminal.
var headerQueries = []string{"\x1b]11;?", "\x1b[6n", "\x1b[16t", "\x1b[c"}

// headerRun runs a command to its end on a terminal, with no question about telemetry.
func headerRun(s *sandbox, options terminal.Options, args ...string) *terminal.Terminal {
	s.t.Helper()
	s.env = append(s.env, "DO_NOT_TRACK=1")
	screen := s.terminal(options, args...)
	if status := screen.Wait(); status != 0 {
		s.t.Fatalf("%v: exit status %d\n%s", args, status, screen.Screen())
	}
	return screen
}

func headerOnScreen(s *sandbox, args ...string) string {
	s.t.Helper()
	return headerRun(s, terminal.Options{Silent: true}, args...).Screen()
}

// Without internal/cli/earlyinit, every command asks a terminal for its colours and waits 5 s.
// CI and a TERM of screen or tmux would hide that, and the sandbox has neither.
func TestCommandWithoutHeaderAsksTheTerminalNothing(t *testing.T) {
	for _, args := range [][]string{{"--version"}, {"start", "--json"}} {
		raw := headerRun(newSandbox(t), terminal.Options{Silent: true}, args...).Raw()
		if raw == "" || strings.Contains(raw, "\x1b") {
			t.Errorf("%v wrote %q", args, raw)
		}
	}
}

func TestHeaderAsksASilentTerminalOnceAndGoesOn(t *testing.T) {
	screen := headerRun(newSandbox(t), terminal.Options{Silent: true}, "demo")
	for _, query := range headerQueries {
		if n := strings.Count(screen.Raw(), query); n != 1 {
			t.Errorf("%q was asked %d times", query, n)
		}
	}
	wantContains(t, screen.Screen(), "♪ ORCHESTRATOR", "● LIVE", "~/corner-shop · refunds", "learnings")
	wantLacks(t, screen.Screen(), "ε•●")
}

func TestHeaderUsesWhatTheTerminalAnswers(t *testing.T) {
	s := newSandbox(t)
	s.env = append(s.env, "DO_NOT_TRACK=1", "COLORTERM=truecolor")
	for range 50 { // a busy machine can miss the deadline
		screen := s.terminal(terminal.Options{Silent: true}, "start")
		screen.Until("the last query", func() bool { return strings.Contains(screen.Raw(), "\x1b[c") })
		screen.Press("\x1b]11;rgb:ffff/ffff/ffff\a\x1b[1;6R\x1b[6;16;8t\x1b[?62;4c")
		if screen.Wait(); strings.Contains(screen.Raw(), "\x1bP") {
			wantContains(t, screen.Raw(), `"1;1;160;128`, "48;2;85;82;192") // whole cells of 8 by 16, and the plate's hue for light
			return
		}
	}
	t.Error("a terminal with sixel got no picture")
}

func TestHeaderFitsTheWindow(t *testing.T) {
	s := newSandbox(t)
	s.env = append(s.env, "COLORTERM=truecolor", "COLUMNS=500")
	s.write("~/.config/session-orchestrator/owner.yaml", "header:\n  name: \"指揮者\\e[2J🎻 of some length\"\n")
	s.git("checkout", "-q", "-b", "機能/🐘-"+strings.Repeat("長い", 20))
	for _, columns := range []int{20, 46, 64, 87, 88, 94, 156, 200} {
		screen := headerRun(s, terminal.Options{Columns: columns, Silent: true}, "start")
		_, drawn, _ := strings.Cut(screen.Raw(), "\x1b[c")
		drawn, _, _ = strings.Cut(drawn, "\r\n\r\n")
		for row := range strings.SplitSeq(drawn, "\r\n") {
			if term.Width(row) > columns {
				t.Errorf("%q is wider than %d", row, columns)
			}
		}
		wantContains(t, screen.Screen(), "指揮者 [2J🎻 OF", "\n"+strings.Repeat("─", columns))
	}
}

func TestHeaderFlags(t *testing.T) {
	for setting, want := range map[string]struct{ has, lacks string }{
		"":                        {"48;2;157;180;240", "\x1bP"}, // the elephant's skin
		"SO_FORCE_PORTRAIT=sixel": {"\x1bP", "▄"},
		"--no-face":               {"(•ᴗ•)", "▄"},
		"--plain":                 {"\x1b[1;7m ● LIVE", "\x1b[3"},
		"NO_COLOR=1":              {"\x1b[1;7m ● LIVE", "\x1b[3"},
		"--ascii":                 {"* LIVE", "♪"},
		"LC_ALL=C":                {"* LIVE", "♪"},
		"TERM=dumb":               {"● LIVE", "\x1b"},
	} {
		t.Run(setting, func(t *testing.T) {
			t.Parallel()
			s, args := newSandbox(t), []string{"demo"}
			if s.env = append(s.env, "COLORTERM=truecolor"); strings.HasPrefix(setting, "--") {
				args = append(args, setting)
			} else if setting != "" {
				s.env = append(s.env, setting)
			}
			raw := headerRun(s, terminal.Options{Silent: true}, args...).Raw()
			wantContains(t, raw, want.has)
			wantLacks(t, raw, want.lacks)
		})
	}
}

func TestHeaderIsNotLiveWithoutAKeyboard(t *testing.T) {
	needsUnix(t, "a pseudo-terminal")
	s := newSandbox(t)
	cmd := s.command("sh", "-c", "TERM=xterm COLORTERM=truecolor session-orchestrator demo </dev/null")
	screen := terminal.Start(t, cmd, terminal.Options{})
	screen.Wait()
	wantContains(t, screen.Screen(), "ORCHESTRATOR", "(•ᴗ•)")
	wantLacks(t, screen.Raw(), append([]string{"LIVE", "--help", "▄"}, headerQueries...)...)
}

func TestHeaderStaysOutOfAPipe(t *testing.T) {
	s := newSandbox(t)
	s.env = append(s.env, "TERM=xterm-256color", "COLORTERM=truecolor", "SO_FORCE_PORTRAIT=sixel")
	s.write("CLAUDE.md", "## Session Config\nsession-banner: full\n")
	for _, command := range []string{"start", "demo"} {
		wantLacks(t, s.run(command), "\x1b", "LIVE", "ORCHESTRATOR")
	}
}

func TestHeaderTellsRunningFromConfigured(t *testing.T) {
	s := newSandbox(t)
	s.write("~/.claude/settings.json", `{"model": "sonnet"}`)
	idle := headerOnScreen(s, "start")
	wantContains(t, idle, "sonnet · configured", "none live")
	wantLacks(t, idle, "◆")

	s.hook("claude", "SessionStart", fields{"source": "startup", "model": "claude-opus-5"})
	s.hook("claude", "UserPromptSubmit", fields{"prompt": "hello", "permission_mode": "acceptEdits"})
	wantContains(t, headerOnScreen(s, "start"), "claude-opus-5 · Claude Code", "1 live · 1 here", "◆ Claude Code edits files without asking")
	wantLacks(t, headerOnScreen(s, "demo"), "claude-opus-5 ", "sonnet")

	s.dir = s.home
	elsewhere := headerOnScreen(s, "start")
	wantContains(t, elsewhere, "WORK   ~ ", "1 live", "no project")
	wantLacks(t, elsewhere, "◆", "claude-opus-5")

	s.dir = s.repo
	s.hook("claude", "SessionEnd", fields{"reason": "other"})
	wantLacks(t, headerOnScreen(s, "start"), "◆", "claude-opus-5", "1 live")
}

func TestHeaderDoesNotCountTheUnreadableAsNone(t *testing.T) {
	s := newSandbox(t)
	s.write(".orchestrator/metrics/learnings.jsonl", "not a record\n")
	s.write("~/.cache/agent-status-indicator/state.json", "{broken")
	s.env = append(s.env, "XDG_CACHE_HOME="+s.path("~/.cache"))
	wantContains(t, headerOnScreen(s, "start"), "learnings unknown · 0 sessions", "AGENTS unknown")
}
