package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// memoryMany is count learnings, "note-0" first in rank.
func memoryMany(count int, insight string) string {
	var ledger strings.Builder
	for i := range count {
		ledger.WriteString(memoryLine(fmt.Sprintf("note-%d", i), fmt.Sprintf(`"insight":"%s end-%d"`, insight, i)))
	}
	return ledger.String()
}

func TestMemoryStaysInBudget(t *testing.T) {
	t.Parallel()
	english, chinese := strings.Repeat("Prune now. ", 18), strings.Repeat("冬天修剪。", 39)
	for _, c := range []struct{ name, host, insight, config string }{
		{"claude", "claude", english, ""},
		{"claude, asked for all", "claude", english, "learnings-surface-top-n: 500"},
		{"codex", "codex", english, ""},
		{"codex in Chinese", "codex", chinese, ""},
		{"codex in Chinese, asked for all", "codex", chinese, "learnings-surface-top-n: 100000"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := memorySandbox(t, map[string]string{memoryLedger: memoryMany(500, c.insight), "AGENTS.md": "## Session Config\n" + c.config})
			got := s.hook(c.host, "SessionStart", nil)
			shown := strings.Count(got.Model, "\n- [note-")
			if len(got.Model) >= 10_000 || shown < 10 || strings.Count(got.Person, "\n") >= 24 {
				t.Fatalf("%d learnings in %d bytes, and this banner:\n%s", shown, len(got.Model), got.Person)
			}
			for i := range shown {
				wantContains(t, got.Model, fmt.Sprintf("%s end-%d\n", c.insight, i))
			}
			wantContains(t, got.Model, fmt.Sprintf("%d learnings left out, of 500", 500-shown))
			told := 0 // of those below the top, and of those that did not fit
			for _, note := range regexp.MustCompile(`(\d+) learning`).FindAllStringSubmatch(got.Person, -1) {
				count, _ := strconv.Atoi(note[1])
				told += count
			}
			if told != 500-shown {
				t.Errorf("%d were left out, but the banner says:\n%s", 500-shown, got.Person)
			}
		})
	}
}

func TestMemoryShortensOneLongLearning(t *testing.T) {
	t.Parallel()
	long := memoryLine("giant", `"confidence":1,"insight":"`+strings.Repeat("endless ", 10_000)+`finale"`)
	s := memorySandbox(t, map[string]string{memoryLedger: memoryMany(4999, "Advice.") + long})
	got := s.hook("claude", "SessionStart", nil)
	wantContains(t, got.Model, "- [giant] giant", "(shortened;", "[note-13]", "4985 learnings left out")
	wantLacks(t, got.Model, "finale")
	wantContains(t, s.run("memory", "show", "giant"), "finale")
	wantContains(t, s.run("memory", "search", "end-4321", "--limit", "1"), "note-4321")
}

func TestMemorySessionsDoNotCrowdOutLearnings(t *testing.T) {
	t.Parallel()
	var sessions strings.Builder
	for i := range 50 {
		fmt.Fprintf(&sessions, `{"session_id":"old-%d","started_at":"2026-06-15T10:%02[1]d:00Z","branch":"trivial"}`+"\n", i)
	}
	old := strings.ReplaceAll(memoryMany(5, "Advice."), "2026-06-14", "2024-01-01")
	got := memorySandbox(t, map[string]string{memoryLedger: old, memorySessions: sessions.String()}).hook("claude", "SessionStart", nil)
	if strings.Count(got.Model, "- [note-") != 5 || strings.Count(got.Model, "trivial") != 1 {
		t.Errorf("want five learnings and one session:\n%s", got.Model)
	}
}

func TestMemoryWarnsOnceOfABadLine(t *testing.T) {
	t.Parallel()
	ledger := strings.Replace(memoryMany(10, "Advice."), "Z\",\"insight\":\"Advice. end-4\"}", `Z"} and more`, 1)
	s := memorySandbox(t, map[string]string{memoryLedger: ledger})
	got := s.hook("claude", "SessionStart", nil)
	if strings.Count(got.Model, "- [note-") != 9 || strings.Count(got.Person, "learnings.jsonl:5") != 1 || s.read(memoryLedger) != ledger {
		t.Errorf("want nine learnings, one warning and the file as it was:\n%s\n%s", got.Person, got.Model)
	}
}

func TestMemoryBelongsToItsProject(t *testing.T) {
	t.Parallel()
	s := memorySandbox(t, nil)
	base := filepath.Dir(s.repo)
	first, other, worktree := filepath.Join(base, "a", "my_app é"), filepath.Join(base, "b", "my_app é"), filepath.Join(base, "tree")
	s.git("init", "-q", first)
	s.git("init", "-q", other)
	s.git("-C", first, "commit", "-q", "--allow-empty", "-m", "first")
	s.git("-C", first, "worktree", "add", "-q", worktree)
	s.write(filepath.Join(first, memoryLedger), memoryLine("apple", "")+memoryLine("pear", ""))
	s.write(filepath.Join(first, memoryUserCard), "Blunt")
	s.write(filepath.Join(first, "packages/web/x"), "")
	s.write(memoryFolderOf(first)+"MEMORY.md", "")

	for _, s.dir = range []string{filepath.Join(first, "packages/web"), worktree} {
		wantContains(t, s.hook("claude", "SessionStart", fields{"session_id": s.dir}).Person, "• apple", "1 memory file ", "USER.md — Blunt")
	}
	s.write(filepath.Join(worktree, memoryLedger), memoryLine("apple", `"confidence":0.5`)+memoryLine("plum", ""))
	wantContains(t, s.run("memory", "banner"), "memory\n  • pear (0.8, convention)\n  • plum (0.8, convention)\n  • apple (0.5, convention)\n1 ")
	s.dir = other
	got := s.hook("claude", "SessionStart", nil)
	wantContains(t, got.Person, memoryIsNew)
	wantLacks(t, got.Raw, "apple")
}

func TestMemoryFilesAreWhereClaudeCodeKeepsThem(t *testing.T) {
	t.Parallel()
	s := memorySandbox(t, map[string]string{memoryLedger: memoryLine("apple", "")})
	fill := func(folder string, count int) {
		for i := range count {
			s.write(fmt.Sprintf("%s/%d.md", folder, i), "")
		}
	}
	want := func(count int) { wantContains(t, s.run("memory", "banner"), fmt.Sprintf("\n%d memory files", count)) }

	s.env = append(s.env, "CLAUDE_CONFIG_DIR="+s.path("~/elsewhere"))
	fill(strings.Replace(memoryFolderOf(s.repo), ".claude", "elsewhere", 1), 2)
	want(2)
	s.write("~/elsewhere/settings.json", "{\n  \"autoMemoryDirectory\": \"~/chosen\"\n}\n")
	fill("~/chosen", 3)
	want(3)
	s.write(".claude/settings.json", `{"autoMemoryDirectory": "~/outside"}`)
	fill("~/outside", 4)
	want(3)
	s.write(".claude/settings.local.json", fmt.Sprintf(`{"autoMemoryDirectory": %q}`, s.path("inside")))
	fill("inside", 5)
	want(5)
}

func TestMemoryAfterCompactAndResume(t *testing.T) {
	t.Parallel()
	s := memorySandbox(t, map[string]string{memoryLedger: memoryLine("apple", ""), memorySessions: `{"session_id":"s1"}` + "\n" + `{"session_id":"s0"}`})
	resumed := s.hook("claude", "SessionStart", fields{"source": "resume"})
	wantContains(t, resumed.Person, "• apple", "1 session ever")
	compacted := s.hook("claude", "SessionStart", fields{"source": "compact"})
	wantContains(t, compacted.Model, "Advice.")
	wantLacks(t, compacted.Person, "📚")
}

func TestMemoryTellsTheModelACommandThatRuns(t *testing.T) {
	needsUnix(t, "a POSIX shell")
	t.Parallel()
	s := memorySandbox(t, nil)
	program := s.path("~/it's here/session-orchestrator")
	must(t, os.MkdirAll(filepath.Dir(program), 0o755))
	must(t, os.Symlink(s.command("session-orchestrator").Path, program))
	context, err := s.command(program, "memory", "context").Output()
	must(t, err)
	command := regexp.MustCompile(`Run: (.*) \(add`).FindSubmatch(context)
	if command == nil {
		t.Fatalf("no command in:\n%s", context)
	}
	s.env = append(s.env, "PATH=/nowhere")
	must(t, s.command("sh", "-c", string(command[1])).Run())
	wantContains(t, s.run("memory", "banner"), "• short name")
}
