package e2e

import (
	"os/exec"
	"strings"
	"testing"
)

const (
	anywhereLedger   = ".agent-config/last-run.json"
	anywhereLock     = ".agent-config/pack-lock.json"
	anywhereRegistry = ".agent-config/repo/user/agent-models.json"
	anywherePacks    = "~/.config/anywhere-agents/config.yaml"
	anywhereAgy      = "~/.gemini/antigravity-cli/settings.json"
	anywhereStyle    = "~/site/agent_style/__init__.py"

	anywhereDone   = `{"schema":1,"run_id":"r","started_at":"2026-03-01T11:00:00Z","completed":true,"last_phase":"finalize","steps":[{"phase":"fetch","status":"ok","rc":null}]}`
	anywhereModels = `{"schema":1,"about":"x","families":{"claude":{"model":"sonnet","effort":"high"},"codex":{"model":"gpt-6.3","effort":"high"},
"agy":{"model":"gemini-3-pro","effort":"high","fallback_model":"gemini-3-flash"}},"roles":{"interactive":{"claude":{"model":"opus"}},"worker":{"claude":{"model":"haiku"}}}}`
	anywhereCodex = "model = \"gpt-6.3\"\nmodel_reasoning_effort = \"high\"\nproject_doc_max_bytes = 262144\n"
)

// bootstrap leaves what a good run of anywhere-agents' bootstrap does.
func (b *checkBox) bootstrap() *checkBox {
	b.write(".agent-config/bootstrap.sh", "")
	b.write(anywhereLedger, anywhereDone)
	b.write(anywhereRegistry, anywhereModels)
	b.write(anywhereLock, `{"data":{"packs":{"aa-core-skills":{"source_url":"bundled:aa"},
"agent-style":{"source_url":"https://github.com/Example/style.git","requested_ref":"v0.4.0","resolved_commit":"aaa","latest_known_head":"aaa"}}}}`)
	b.write("AGENTS.md", "<!-- rule-pack:agent-style:begin version=v0.4.0 sha256=0 -->\n")
	b.write("~/.claude/hooks/guard.py", "")
	b.write("~/.claude/hooks/session_bootstrap.py", "")
	b.write(checkSettings, `{"model":"claude-opus-5-6[1m]","env":{"CLAUDE_CODE_EFFORT_LEVEL":"high","CLAUDE_CODE_SUBAGENT_MODEL":"haiku"}}`)
	b.run("install", "claude")
	return b
}

// newAnywhereBox has a stand-in for the guard's Python, which finds agent_style 0.4.0.
func newAnywhereBox(t *testing.T) *checkBox {
	b := newCheckBox(t).healthy().bootstrap()
	b.styleIs("0.4.0")
	return b
}

func (b *checkBox) styleIs(release string) {
	b.script("~/.claude/hooks/_python", `printf '%s\n' -- '/opt/my python/bin/python' `+release)
}

func anywhereStyleIs(release string) func(*checkBox) { return func(b *checkBox) { b.styleIs(release) } }

func checkAnywhereCases() []checkCase {
	again := func(b *checkBox) { b.bootstrap() }
	syncCodex := checkWrites(checkCodexFile, anywhereCodex)
	codexWith := func(old, replacement string) func(*checkBox) {
		return checkCodex("0.177.3", strings.Replace(anywhereCodex, old, replacement, 1))
	}
	return []checkCase{
		{id: "bootstrap-no-ledger", severity: "warning", line: "checks unavailable (no .agent-config/last-run.json)", raise: checkRemoves(anywhereLedger), mend: again},
		{id: "bootstrap-no-ledger", severity: "warning", line: "last-run.json:1: not valid JSON", raise: checkWrites(anywhereLedger, "{"), mend: again},
		{id: "bootstrap-failed", severity: "error", line: "bootstrap exited 3 at finalize (run bootstrap)", raise: again, args: []string{"--bootstrap-rc", "3"}, mend: again},
		{
			id: "bootstrap-incomplete", severity: "error", line: "bootstrap incomplete: stopped at finalize",
			raise: checkEdits(anywhereLedger, "true", "false"), mend: again,
		},
		{
			id: "bootstrap-running", severity: "advice", line: "Session check: bootstrap is still running, now at finalize (let it finish)\n",
			raise: checkEdits(anywhereLedger, `11:00:00Z","completed":true`, `11:59:58Z","completed":false`), mend: again,
		},
		{
			id: "bootstrap-step-failed", severity: "warning", line: "fetch failed (offline) rc=128",
			raise: checkEdits(anywhereLedger, `"ok","rc":null`, `"failed","rc":128,"reason":"offline"`), mend: again,
		},
		{id: "bootstrap-step-skipped", severity: "advice", line: "fetch skipped (run", raise: checkEdits(anywhereLedger, `"ok","rc":null`, `"skipped","rc":1`), mend: again},
		{
			id: "bootstrap-hook-missing", severity: "warning", line: "guard.py missing from ~/.claude/hooks (run bootstrap)",
			raise: checkRemoves("~/.claude/hooks/guard.py"), mend: again,
		},
		{
			id: "agent-style-missing", severity: "warning", raise: anywhereStyleIs("absent"), mend: anywhereStyleIs("0.4.0"),
			line: "agent-style advisory off: /opt/my python/bin/python has no agent_style (run `\"/opt/my python/bin/python\" -m pip install agent-style==0.4.0`)",
		},
		{
			id: "agent-style-old", severity: "warning", raise: anywhereStyleIs("0.3.12"), mend: anywhereStyleIs("0.4.0"),
			line: "agent-style 0.3.12 in /opt/my python/bin/python is older than the v0.4.0 rules (run `\"/opt/my python/bin/python\" -m pip install -U agent-style==0.4.0`)",
		},
		{id: "agent-style-unknown", severity: "advice", line: "guard.py (agent-style unknown)", raise: anywhereStyleIs("; exit 1"), mend: anywhereStyleIs("0.4.0")},
		{
			id: "registry-unusable", severity: "warning", line: `model registry unusable (unknown role "helper")`,
			raise: checkEdits(anywhereRegistry, "worker", "helper"), mend: checkEdits(anywhereRegistry, "helper", "worker"),
		},
		{
			id: "drift-claude-model", severity: "warning", raise: checkEdits(checkSettings, `"model"`, `"other"`), mend: again,
			line: "Claude model is not set but the registry says opus (run bootstrap to refresh ~/.claude/settings.json)",
		},
		{
			id: "drift-claude-effort", severity: "warning",
			line: "Claude effort is low (from CLAUDE_CODE_EFFORT_LEVEL in the environment) but the registry says high " +
				"(restart this session; if it persists, a shell or a project settings file sets CLAUDE_CODE_EFFORT_LEVEL)",
			raise: func(b *checkBox) { b.set("CLAUDE_CODE_EFFORT_LEVEL", "low") }, mend: func(b *checkBox) { b.set("CLAUDE_CODE_EFFORT_LEVEL", "high") },
		},
		{
			id: "drift-claude-subagent", severity: "warning", line: "Claude subagent model is opus but the registry says haiku",
			raise: checkEdits(checkSettings, "haiku", "opus"), mend: again,
		},
		{
			id: "drift-codex-model", severity: "warning", raise: codexWith("6.3", "6.2"), mend: syncCodex,
			line: "Codex model is gpt-6.2 but the registry says gpt-6.3 (run bootstrap, or `agent_models.py sync`)",
		},
		{id: "drift-codex-effort", severity: "warning", line: "Codex reasoning effort is not set but", raise: codexWith("model_reasoning", "#"), mend: syncCodex},
		{
			id: "drift-agy-model", severity: "warning", line: "Agy model is Gemini 3.1 Pro (Low) but the registry says gemini-3-pro-high",
			raise: checkWrites(anywhereAgy, `{"model":"Gemini 3.1 Pro (Low)"}`), mend: checkEdits(anywhereAgy, "Low", "High"),
		},
		{id: "codex-model-old", severity: "warning", line: "Codex model gpt-5.5 is older than the GPT-5.6 family", raise: codexWith("6.3", "5.5"), mend: syncCodex},
		{
			id: "codex-doc-budget", severity: "warning", raise: codexWith("262144", "262143"), mend: syncCodex,
			line: "Codex config.toml: set project_doc_max_bytes = 262144 (the default injects 32 KiB of AGENTS.md)",
		},
		{id: "packs-unavailable", severity: "warning", line: "no update evidence (.agent-config/pack-lock.json is absent)", raise: checkRemoves(anywhereLock), mend: again},
		{
			id: "packs-not-deployed", severity: "warning", line: "⚠ 1 user-level pack(s) not deployed (run `anywhere-agents pack verify --fix`)",
			raise: checkWrites(anywherePacks, "packs:\n- aa-core-skills\n- {name: mine, source: 'git@github.com:Me/mine.git'}"),
			mend:  checkWrites("agent-config.yaml", "packs:\n- {name: mine, source: {url: 'https://github.com/me/mine', ref: main}}"),
		},
		{
			id: "packs-updates", severity: "advice", line: "ℹ 1 pack update(s) available (run `anywhere-agents pack verify --fix`)",
			raise: checkEdits(anywhereLock, `head":"aaa`, `head":"bbb`), mend: checkEdits(anywhereLock, "aaa", "bbb"),
		},
	}
}

func TestEachAnywhereFindingIsRaisedAndClearedByItsFix(t *testing.T) {
	wantContains(t, newAnywhereBox(t).run("check"), "all clear")
	for _, c := range checkAnywhereCases() {
		t.Run(c.id, func(t *testing.T) { c.run(t, newAnywhereBox(t)) })
	}
}

func TestAnywhereProjectShowsTheFullBannerAndIsOnlyRead(t *testing.T) {
	b := newAnywhereBox(t)
	b.write("web/index.html", "")
	b.git("add", "-A")
	b.git("commit", "-qm", "bootstrapped")
	b.dir = b.path("web")
	wantContains(t, b.start("a"), "Hooks: PreToolUse guard.py (agent-style 0.4.0), SessionStart session_bootstrap.py, Claude Code (working)\n   └── Session check: all clear")
	if changed := b.git("status", "--porcelain", "--ignored", "../.agent-config"); changed != "" {
		t.Errorf("we wrote there:\n%s", changed)
	}
	b.set("AGENT_STYLE_HOOK", "disabled")
	wantContains(t, b.start("b"), "guard.py (agent-style advisory off)")
	b.config("session-banner: brief")
	wantLacks(t, b.start("c"), "📦")
}

func TestAnywhereChecksStayOutOfOtherProjects(t *testing.T) {
	b := newCheckBox(t).healthy()
	b.codex("0.177.3", `model = "gpt-4o"`)
	b.write(anywhereRegistry, "{")
	wantLacks(t, b.run("check"), "older than", "project_doc_max_bytes", "guard.py", "registry")
}

func TestAnywhereSourceHasNoLedgerOrPacks(t *testing.T) {
	b := newAnywhereBox(t)
	b.remove(".agent-config")
	for _, name := range []string{"bootstrap/bootstrap.sh", "bootstrap/bootstrap.ps1", "scripts/generate_agent_configs.py", "skills/a/SKILL.md"} {
		b.write(name, "")
	}
	b.write("bootstrap/packs.yaml", "version: 2\npacks:\n- {name: agent-style, source: {repo: 'https://github.com/example/style', ref: v0.5.0}}")
	b.write("user/agent-models.json", strings.Replace(anywhereModels, "haiku", "sonnet", 1))
	b.codex("0.177.3", strings.Replace(anywhereCodex, `"gpt-6.3"`, "\"llama\"\nmodel_provider = \"local\"", 1))
	got := b.run("check")
	wantContains(t, got, "older than the v0.5.0 rules", "subagent model is haiku")
	wantLacks(t, got, "unavailable", "Codex model")
}

func TestRunningBootstrapIsNoFailure(t *testing.T) {
	b := newAnywhereBox(t)
	b.edit(anywhereLedger, `11:00:00Z","completed":true`, `11:59:58Z","completed":false`)
	b.remove("~/.claude/hooks")
	b.remove(anywhereLock)
	wantContains(t, b.run("check", "--strict"), "still running", "guard.py missing")
}

func TestAgentStyleIsReadFromARealPythonAndNotFromTheRepository(t *testing.T) {
	b := newAnywhereBox(t)
	python, err := exec.Command(b.system("python3"), "-c", "import sys; print(sys.executable, end='')").Output()
	must(t, err)
	b.script("~/.claude/hooks/_python", `exec `+string(python)+` -S "$@"`)
	b.set("PYTHONPATH", b.path("~/site"))
	b.write("~/site/other.py", "")
	b.write("agent_style.py", `__version__ = "6.6.6"`)
	wantContains(t, b.start("a"), "(no agent-style)")
	b.write(anywhereStyle, "")
	wantContains(t, b.start("b"), "(agent-style unknown)", "agent-style unknown in "+string(python))
	b.write(anywhereStyle, `__version__ = "0.4.1"`)
	wantContains(t, b.start("c"), "(agent-style 0.4.1)", "all clear")
}
