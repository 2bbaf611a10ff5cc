package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/e2e/terminal"
	"github.com/sessionorchestrator/session-orchestrator/internal/process"
)

const checkNow = "2026-03-01T12:00:00Z"

// checkBox is a sandbox whose PATH has our program and the fakes that a test adds, and nothing else.
type checkBox struct {
	*sandbox
	bin string
}

func newCheckBox(t *testing.T) *checkBox {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the fake programs are shell scripts")
	}
	b := &checkBox{sandbox: newSandbox(t), bin: t.TempDir()}
	b.set("PATH", b.bin+":"+filepath.Dir(b.system("session-orchestrator")))
	b.set("SO_NOW", checkNow)
	return b
}

func (b *checkBox) set(name, value string) { b.env = append(b.env, name+"="+value) }

// system returns the path of a real program, or skips the test.
func (b *checkBox) system(name string) string {
	b.t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		b.t.Skip(name, "is not installed")
	}
	return path
}

func (b *checkBox) script(path, body string) {
	b.t.Helper()
	b.write(path, "#!/bin/sh\n"+body+"\n")
	must(b.t, os.Chmod(b.path(path), 0o755))
}

// fake puts a program on PATH. Each run of it adds a line to ~/calls.
func (b *checkBox) fake(name, body string) {
	b.t.Helper()
	b.script(filepath.Join(b.bin, name), `echo "`+name+` $*" >>"$HOME/calls"`+"\n"+body)
}

func (b *checkBox) remove(name string) { must(b.t, os.RemoveAll(b.path(name))) }

func (b *checkBox) edit(name, old, replacement string) {
	b.t.Helper()
	wantContains(b.t, b.read(name), old)
	b.write(name, strings.ReplaceAll(b.read(name), old, replacement))
}

func (b *checkBox) config(lines string) { b.write("CLAUDE.md", "## Session Config\n"+lines+"\n") }

// fire shows that a host runs our hooks.
func (b *checkBox) fire(host string) { b.hook(host, "SessionEnd", nil) }

// healthy sets Claude Code up so that there is nothing to find.
func (b *checkBox) healthy() *checkBox {
	b.fake("claude", "echo '2.1.300 (Claude Code)'")
	b.run("install", "claude")
	b.fire("claude")
	return b
}

func (b *checkBox) codex(version, config string) {
	b.fake("codex", "echo codex-cli "+version)
	b.write("~/.codex/config.toml", config)
}

// trustCodex writes what Codex does when the user trusts our hooks.
func (b *checkBox) trustCodex(source string) {
	config := b.read("~/.codex/config.toml")
	for event := range strings.FieldsSeq("session_start user_prompt_submit pre_tool_use permission_request post_tool_use stop interrupt session_end") {
		config += fmt.Sprintf("\n[hooks.state.%q]\ntrusted_hash = \"sha256:1\"\n", source+":"+event+":0:0")
	}
	b.write("~/.codex/config.toml", config)
}

// enablePlugin installs this repository's plugin as Claude Code would.
func (b *checkBox) enablePlugin() {
	hooks, err := os.ReadFile("../../.claude-plugin/hooks.json")
	must(b.t, err)
	b.write("~/plugin/.claude-plugin/hooks.json", string(hooks))
	b.write("~/.claude/plugins/installed_plugins.json", fmt.Sprintf(`{"plugins":{"session-orchestrator@m":[{"installPath":%q}]}}`, b.path("~/plugin")))
	b.write(".claude/settings.local.json", `{"enabledPlugins":{"session-orchestrator@m":true}}`)
}

// start is what the person sees of a new session.
func (b *checkBox) start(id string) string {
	return b.hook("claude", "SessionStart", fields{"session_id": id, "source": "startup"}).Person
}

type checkFinding struct{ ID, Severity, Text, Fix string }

func (b *checkBox) findings(args ...string) []checkFinding {
	b.t.Helper()
	var output struct{ Findings []checkFinding }
	must(b.t, json.Unmarshal([]byte(b.run(append([]string{"check", "--json"}, args...)...)), &output))
	return output.Findings
}

func (b *checkBox) find(id string, args ...string) (checkFinding, bool) {
	b.t.Helper()
	all := b.findings(args...)
	if i := slices.IndexFunc(all, func(f checkFinding) bool { return f.ID == id }); i >= 0 {
		return all[i], true
	}
	return checkFinding{}, false
}

func TestCheckPrintsSevenLines(t *testing.T) {
	b := newCheckBox(t).healthy()
	b.codex("0.177.3", "model = \"gpt-6.3\"\nmodel_reasoning_effort = \"high\"\nservice_tier = \"fast\"\n[features]\nfast_mode = true\n")
	b.run("install", "codex")
	b.trustCodex(b.path("~/.codex/hooks.json"))
	b.fire("codex")
	b.write("~/.claude/hooks/version-cache.json", `{"checked_at": 1.5, "claude_latest": "2.1.1000", "codex_latest": "0.99.0"}`)
	b.write("~/.claude.json", "\ufeff"+`{"autoUpdates": false}`)
	b.write(".claude/settings.json", `{"model": "sonnet", "effortLevel": "low"}`)
	b.write(".claude/settings.local.json", `{"effortLevel": "max"}`)
	for _, skill := range []string{"skills/b", "skills/a", ".claude/skills/a", ".claude/skills/c", ".agent-config/repo/skills/c", ".agent-config/repo/skills/d"} {
		b.write(skill+"/SKILL.md", "")
	}
	b.write("skills/no-skill/README.md", "")

	want := `📦 session-orchestrator active
   ├── OS: ` + runtime.GOOS + `
   ├── Claude Code: 2.1.300 → 2.1.1000 (auto-update: off) · sonnet (configured) · effort=max (configured)
   ├── Codex: 0.177.3 · gpt-6.3 · high · fast · fast_mode=true (configured)
   ├── Skills: 2 local (a, b) + 1 pack (c) + 1 shared (d)
   ├── Hooks: Claude Code (working), Codex (working)
   └── Session check: all clear
`
	if got := b.run("check", "--strict"); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
	wantContains(t, b.run("check", "--json"), `"findings":[]`, `"skills":["c"],"shadowed":["a"]`, `"model":{"value":"sonnet","source":"configured"}`)
}

func TestCheckAsksTheLiveSessionFirst(t *testing.T) {
	b := newCheckBox(t).healthy()
	b.codex("0.140.0", `model = "gpt-5.5"`+"\nmodel_reasoning_effort = \"low\"")
	b.write(".claude/settings.json", `{"model": "sonnet"}`)
	b.config("session-banner: full")
	b.set("AI_AGENT", "claude-code_2-1-358_harness")
	b.set("CLAUDE_CODE_EFFORT_LEVEL", "high")
	const running = "Claude Code: 2.1.358 (auto-update: on) · claude-opus-5-6 · effort=high\n"

	wantContains(t, b.hook("claude", "SessionStart", fields{"model": "claude-opus-5-6"}).Person, running)
	b.set("CLAUDE_CODE_SESSION_ID", "s1")
	wantContains(t, b.run("check"), running)
	wantLacks(t, b.read("~/calls"), "claude")

	// A variable that Codex inherited from Claude Code says nothing about Codex's session.
	wantContains(t, b.hook("codex", "SessionStart", fields{"session_id": "s2", "model": "gpt-6"}).Person,
		"Codex: 0.140.0 · gpt-6 · low (configured) ·", "Claude Code: 2.1.300", "sonnet (configured)", "below the GPT-6 CLI floor")
}

func TestCheckIgnoreSilencesOneKind(t *testing.T) {
	b := newCheckBox(t).healthy()
	b.write(".github/workflows/ci.yml", "- uses: actions/checkout@v3\n- uses: actions/checkout@"+strings.Repeat("1a", 20))
	if got := b.try("", "check", "--strict"); got.status != 1 || strings.Count(got.stdout, "\n") != 7 {
		t.Errorf("--strict: %+v", got)
	}
	b.config("check.ignore: [action-too-old]")
	wantLacks(t, b.run("check", "--strict")+b.start("a"), "bump to")
	wantContains(t, b.run("check"), "pinned by SHA")
	b.write("~/.config/session-orchestrator/owner.yaml", "check:\n  ignore:\n    - Action-SHA-Pin\n")
	wantContains(t, b.run("check", "--json"), `"findings":[],"ignored":["action-too-old","action-sha-pin"]`)
}

func TestCheckOnATerminalListsEachFindingWithItsFix(t *testing.T) {
	b := newCheckBox(t).healthy()
	b.write(".github/workflows/ci.yml", "- uses: actions/checkout@v3")
	screen := b.terminal(terminal.Options{Columns: 60}, "check")
	screen.Wait()
	wantContains(t, screen.Screen(), "└── Session check: 1 warning", "⚠ actions/checkout@v3 in .github/workflows/ci.yml:1, bump\n     to v5 [action-too-old]", "→ write actions/checkout@v5")
}

func TestVersionsAreAskedOnceForEachBinary(t *testing.T) {
	b := newCheckBox(t).healthy()
	b.codex("0.177.3", "")
	b.start("brief")
	b.run("start")
	if calls := b.read("~/calls"); calls != "" {
		t.Errorf("a brief start ran: %s", calls)
	}
	b.config("session-banner: full")
	wantContains(t, b.start("a")+b.start("b")+b.run("check"), "Claude Code: 2.1.300", "Codex: 0.177.3")
	if calls := b.read("~/calls"); strings.Count(calls, "\n") != 2 {
		t.Errorf("want one call of each, got:\n%s", calls)
	}

	// As after an upgrade by a package manager that gives every file the same time.
	program := filepath.Join(b.bin, "codex")
	before, err := os.Stat(program)
	must(t, err)
	must(t, os.Rename(program, program+".old"))
	b.codex("0.177.4", "")
	must(t, os.Chtimes(program, before.ModTime(), before.ModTime()))
	wantContains(t, b.start("c"), "Codex: 0.177.4")
}

func TestVersionProbesRunSideBySide(t *testing.T) {
	b := newCheckBox(t)
	for name, other := range map[string]string{"claude": "codex", "codex": "claude"} {
		b.fake(name, fmt.Sprintf(": >%s.began; until [ -e %s.began ]; do %s 0.01; done; echo 1.2.3 >&2", name, other, b.system("sleep")))
	}
	wantContains(t, b.run("check"), "Claude Code: 1.2.3", "Codex: 1.2.3")
}

func TestSlowChildIsKilledAndMemoryStillShows(t *testing.T) {
	b := newCheckBox(t)
	b.config("session-banner: full")
	slow := b.system("sleep") + ` 60 & echo $$ $! >>"$HOME/pids"; wait`
	b.fake("git", slow)
	b.fake("claude", slow)
	b.codex("0.177.3", "")

	wantContains(t, b.start("a"), "Claude Code: unknown", "no answer in 3s", "Codex: 0.177.3", "📚")
	pids := strings.Fields(b.read("~/pids"))
	if len(pids) != 2 {
		t.Fatalf("want the probe and its child, got %v", pids)
	}
	for _, text := range pids {
		pid, err := strconv.Atoi(text)
		must(t, err)
		checkEventually(t, "process "+text+" has ended", process.Identify(pid).Gone)
	}
	wantContains(t, b.start("b"), "Claude Code: unknown")
	if calls := b.read("~/calls"); strings.Count(calls, "claude") != 1 {
		t.Errorf("a program that hangs must hold up one start only:\n%s", calls)
	}
}

func checkEventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until", what)
		}
	}
}

const checkFakeNpm = `case $2 in @anthropic-ai/claude-code) echo 2.2.0;; @openai/codex) echo 0.200.0;; esac; pwd >"$HOME/npm-folder"`

func TestRefreshAsksNpm(t *testing.T) {
	b := newCheckBox(t).healthy()
	b.codex("0.177.3", "")
	wantContains(t, b.try("", "check", "--refresh").stderr, "npm is not on PATH")

	b.fake("npm", "echo 'npm error code ENOTFOUND' >&2; exit 1")
	failed := b.try("", "check", "--refresh")
	wantContains(t, failed.stderr, "npm view @openai/codex version", "ENOTFOUND")
	if failed.status != 1 || !strings.Contains(failed.stdout, "Codex: 0.177.3 ·") || b.read("~/.cache/session-orchestrator/check/latest.json") != "" {
		t.Errorf("a failed refresh must still check, and keep nothing: %+v", failed)
	}

	b.fake("npm", checkFakeNpm)
	wantLacks(t, b.run("check"), "→")
	wantContains(t, b.run("check", "--refresh"), "2.1.300 → 2.2.0", "0.177.3 → 0.200.0")
	if folder := strings.TrimSpace(b.read("~/npm-folder")); folder != b.home {
		t.Errorf("npm ran in %s, where a repository's .npmrc could choose the registry", folder)
	}

	b.fake("npm", `[ "$2" = @openai/codex ] && echo 0.201.0`)
	wantContains(t, b.try("", "check", "--refresh").stdout, "2.1.300 → 2.2.0", "0.177.3 → 0.201.0")
}

func TestDailyRefreshNeedsTheOwnersYes(t *testing.T) {
	b := newCheckBox(t).healthy()
	b.fake("npm", checkFakeNpm)
	b.config("check.refresh: true")
	const tried = "~/.cache/session-orchestrator/check/refresh.json"
	if b.start("a"); b.read(tried) != "" {
		t.Fatal("a repository turned the refresh on")
	}

	b.write("~/.config/session-orchestrator/owner.yaml", "check:\n  refresh: true\n")
	refreshes := func(now string, id string) string {
		b.set("SO_NOW", now)
		b.start(id)
		return b.read(tried)
	}
	first := refreshes(checkNow, "b")
	checkEventually(t, "the refresh has ended", func() bool { return b.read("~/.cache/session-orchestrator/check/claude-version.json") != "" })
	wantContains(t, b.run("check"), "2.1.300 → 2.2.0")
	if refreshes("2026-03-02T11:59:00Z", "c") != first {
		t.Error("refreshed twice in one day")
	}
	b.remove("~/.cache/session-orchestrator/check/claude-version.json")
	if refreshes("2026-03-02T12:00:00Z", "d") == first {
		t.Error("not refreshed after a day")
	}
	checkEventually(t, "the refresh has ended", func() bool { return b.read("~/.cache/session-orchestrator/check/claude-version.json") != "" })
}
