package e2e

import (
	"runtime"
	"strings"
	"testing"

	"github.com/sessionorchestrator/session-orchestrator/internal/test/e2e/terminal"
)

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

func TestCheckOutsideASessionAsksTheOpenOnes(t *testing.T) {
	b := newCheckBox(t).healthy()
	b.write(".claude/settings.json", `{"model": "sonnet"}`)
	b.hook("claude", "SessionStart", fields{"model": "opus"})
	wantContains(t, b.run("check"), "· opus · effort")
	b.hook("claude", "SessionStart", fields{"source": "compact"})
	wantContains(t, b.run("check", "--report"), "· opus · effort")
	b.hook("claude", "SessionEnd", nil)
	wantContains(t, b.run("check"), "· sonnet (configured) ·")
}

func TestUnreadableSettingsGiveNoDefaults(t *testing.T) {
	b := newCheckBox(t).healthy()
	b.write(checkSettings, `{"env": {"DISABLE_AUTOUPDATER": 1}, "effortLevel": "max",}`)
	wantContains(t, b.run("check"), "(auto-update: unknown)", "effort=unknown", "settings.json:1: not valid JSON")
}

func TestCheckIgnoreSilencesOneKind(t *testing.T) {
	b := newCheckBox(t).healthy()
	b.write(".github/workflows/ci.yml", "- uses: actions/checkout@v3\n- uses: actions/checkout@"+strings.Repeat("1a", 20))
	if got := b.try("", "check", "--strict"); got.status != 1 || strings.Count(got.stdout, "\n") != 8 {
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
	wantContains(t, screen.Screen(), "└── Session check: 1 warning", "⚠ actions/checkout@v3 in .github/workflows/ci.yml:1,\n     bump to v5 [action-too-old]", "→ write actions/checkout@v5")

	narrow := b.terminal(terminal.Options{Columns: 30}, "check")
	narrow.Wait()
	wantContains(t, narrow.Screen(), "[action-too-old]") // which the window's edge would break
}
