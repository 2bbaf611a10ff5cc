package e2e

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// checkCase raises one finding on a healthy machine, and then does what its fix says.
type checkCase struct {
	id, severity string
	// line is part of "TEXT (FIX)".
	line  string
	raise func(*checkBox)
	// mend is nil where the fix is a command of ours, which is then run as it was printed.
	mend func(*checkBox)
	args []string
}

func checkWrites(name, content string) func(*checkBox) {
	return func(b *checkBox) { b.write(name, content) }
}

func checkEdits(name, old, replacement string) func(*checkBox) {
	return func(b *checkBox) { b.edit(name, old, replacement) }
}

func checkRemoves(name string) func(*checkBox) { return func(b *checkBox) { b.remove(name) } }

func checkCodex(version, config string) func(*checkBox) {
	return func(b *checkBox) { b.codex(version, config) }
}

func (c checkCase) run(t *testing.T, b *checkBox) {
	c.raise(b)
	found, ok := b.find(c.id, c.args...)
	if !ok || found.Severity != c.severity || found.Fix == "" {
		t.Fatalf("want a %s with a fix, got %+v", c.severity, b.findings(c.args...))
	}
	wantContains(t, b.run(append([]string{"check"}, c.args...)...), strings.ReplaceAll(c.line, "$HOME", b.home))
	if c.mend != nil {
		c.mend(b)
	} else {
		command := regexp.MustCompile("`session-orchestrator ([^`]+)`").FindStringSubmatch(found.Fix)
		if command == nil {
			t.Fatalf("no command in the fix %q", found.Fix)
		}
		b.run(strings.Fields(command[1])...)
	}
	if still, ok := b.find(c.id); ok {
		t.Errorf("the fix %q left %+v", found.Fix, still)
	}
}

const (
	checkSettings  = "~/.claude/settings.json"
	checkCodexFile = "~/.codex/config.toml"
	checkLearnings = ".orchestrator/metrics/learnings.jsonl"
	checkWorkflow  = ".github/workflows/ci.yml"
)

func checkHookCases() []checkCase {
	return []checkCase{
		{id: "hooks-missing", severity: "warning", line: "our hooks are missing from Claude Code", raise: checkWrites(checkSettings, "{}")},
		{id: "hooks-missing", severity: "warning", line: "our hooks for Stop are missing from Claude Code", raise: checkEdits(checkSettings, `"Stop"`, `"SubagentStop"`)},
		{id: "hooks-missing", severity: "warning", line: "missing from Gemini CLI", raise: func(b *checkBox) { b.fake("gemini", "") }},
		{
			id: "hooks-missing", severity: "advice", line: "no coding agent was found",
			raise: func(b *checkBox) { b.remove("~/.claude"); b.remove(b.bin + "/claude") },
			mend:  func(b *checkBox) { b.fake("claude", "echo 1.2.3"); b.run("install") },
		},
		{id: "hooks-duplicate", severity: "warning", line: "twice with Claude Code, in $HOME/.claude/settings.json and the plugin session-orchestrator@m", raise: (*checkBox).enablePlugin},
		{
			id: "hooks-duplicate", severity: "warning", line: "twice with Claude Code",
			raise: func(b *checkBox) { b.write(".claude/settings.json", b.read(checkSettings)) },
		},
		{
			id: "hooks-duplicate", severity: "warning", line: "twice with Claude Code, in $HOME/.claude/settings.json (",
			raise: checkEdits(checkSettings, `"Stop": [`, `"Stop": [{"hooks": [{"type": "command", "command": "session-orchestrator hook claude"}]},`),
		},
		{
			id: "hooks-program-gone", severity: "error", line: "run /gone/session-orchestrator, which is gone",
			raise: func(b *checkBox) {
				b.edit(checkSettings, b.system("session-orchestrator"), "/gone/session-orchestrator")
			},
		},
		{
			id: "hooks-disabled", severity: "warning", line: "turned off in Claude Code (remove disableAllHooks",
			raise: checkWrites(".claude/settings.json", `{"disableAllHooks": true}`), mend: checkWrites(".claude/settings.json", "{}"),
		},
		{
			id: "hooks-disabled", severity: "warning", line: "turned off in Codex (set hooks = true",
			raise: func(b *checkBox) { b.codex("0.177.3", "[features]\nhooks = false"); b.run("install", "codex") },
			mend:  checkEdits(checkCodexFile, "false", "true"),
		},
		{
			id: "hooks-untrusted", severity: "warning", line: "untrusted in Codex, so it does not run them (start Codex, and trust them in /hooks)",
			raise: func(b *checkBox) { b.run("install", "codex") },
			mend:  func(b *checkBox) { b.trustCodex(b.path("~/.codex/hooks.json")) },
		},
		{
			id: "hooks-untrusted", severity: "warning", line: "untrusted in Codex",
			raise: func(b *checkBox) {
				hooks, err := os.ReadFile("../../../.codex-plugin/hooks.json")
				must(b.t, err)
				b.write("~/.codex/plugins/cache/m/session-orchestrator/1/.codex-plugin/hooks.json", string(hooks))
				b.write(checkCodexFile, "[plugins.\"session-orchestrator@m\"]\nenabled = true\n")
			},
			mend: func(b *checkBox) { b.trustCodex("session-orchestrator@m:.codex-plugin/hooks.json") },
		},
		{
			id: "hooks-never-ran", severity: "warning", line: "installed, never ran (restart Codex, and trust the hooks in /hooks)",
			raise: func(b *checkBox) { b.run("install", "codex") }, mend: func(b *checkBox) { b.fire("codex") },
		},
		{
			id: "hooks-event-missing", severity: "warning", line: "PreToolUse never arrives (restart Claude Code)",
			raise: func(b *checkBox) {
				for range 3 {
					b.hook("claude", "PostToolUse", nil)
				}
			},
			mend: func(b *checkBox) { b.hook("claude", "PreToolUse", nil) },
		},
		{
			id: "shell-prints", severity: "warning", line: "$HOME/.bashrc:2 prints into hook output with `echo` (add >&2",
			raise: checkWrites("~/.bashrc", "export A=1\necho hello\n"), mend: checkEdits("~/.bashrc", "hello", "hello >&2"),
		},
		{
			id: "shell-prints", severity: "warning", line: `a start-up file of bash prints "hello" into hook output (add >&2`,
			raise: func(b *checkBox) {
				b.set("SHELL", b.system("bash"))
				b.set("BASH_ENV", b.path("~/env.sh"))
				b.write("~/env.sh", "greet() { echo hello; }\ngreet\n")
			},
			mend: checkEdits("~/env.sh", "hello", "hello >&2"),
		},
	}
}

func checkFileCases() []checkCase {
	const learning = `{"id":"a","type":"t","subject":"s","insight":"the key is KEY","confidence":0.9}` + "\n"
	key := "sk-ant-api03-" + strings.Repeat("Ab1x", 12)
	return []checkCase{
		{
			id: "settings-unreadable", severity: "error", line: ".claude/settings.json:2: not valid JSON",
			raise: checkWrites(".claude/settings.json", "{\"hooks\": {\"Stop\": [\n{},]}}"), mend: checkEdits(".claude/settings.json", ",", ""),
		},
		{
			id: "settings-unreadable", severity: "error", line: "$HOME/.gemini/settings.json:1",
			raise: checkWrites("~/.gemini/settings.json", "{"), mend: checkWrites("~/.gemini/settings.json", "{} // comments are Gemini's own"),
		},
		{
			id: "codex-config-unreadable", severity: "error", line: "Codex config.toml is not valid TOML (key model is already defined)",
			raise: checkCodex("0.177.3", "model = 'a'\nmodel = 'b'\n"), mend: checkEdits(checkCodexFile, "model = 'a'", ""),
		},
		{
			id: "session-config-unreadable", severity: "warning", line: `CLAUDE.md:2: persistence is "maybe", but must be true or false`,
			raise: func(b *checkBox) { b.config("persistence: maybe") }, mend: checkEdits("CLAUDE.md", "maybe", "true"),
		},
		{
			id: "owner-unreadable", severity: "warning", line: "$HOME/.config/session-orchestrator/owner.yaml:",
			raise: checkWrites("~/.config/session-orchestrator/owner.yaml", "a: 1\nb: ["), mend: checkEdits("~/.config/session-orchestrator/owner.yaml", "[", "[]"),
		},
		{id: "telemetry-unreadable", severity: "warning", line: "telemetry.json:1: not valid JSON", raise: checkWrites("~/.config/session-orchestrator/telemetry.json", "{")},
		{
			id: "home-unset", severity: "warning", line: "HOME is not set",
			raise: func(b *checkBox) { b.set("HOME", "") }, mend: func(b *checkBox) { b.set("HOME", b.home) },
		},
		{
			id: "ledger-unreadable", severity: "warning", line: "learnings.jsonl:2: ",
			raise: checkWrites(checkLearnings, learning+"oops\n"), mend: checkEdits(checkLearnings, "oops\n", ""),
		},
		{
			id: "ledger-secret", severity: "error", line: "learnings.jsonl:1 holds what looks like a secret",
			raise: func(b *checkBox) {
				b.write(checkLearnings, strings.Replace(learning, "KEY", key, 1))
				wantLacks(b.t, b.run("check", "--json"), "Ab1x")
			},
			mend: checkEdits(checkLearnings, key, ""),
		},
		{
			id: "skills-unreadable", severity: "advice", line: "skills: leads outside the project (put a copy in place of the link)",
			raise: func(b *checkBox) { must(b.t, os.Symlink(b.home, b.path("skills"))) },
			mend:  func(b *checkBox) { b.remove("skills"); b.write("skills/a/SKILL.md", "") },
		},
		{
			id: "skills-unreadable", severity: "advice", line: "Skills: 1 local (a) + unknown",
			raise: func(b *checkBox) { b.write("skills/a/SKILL.md", ""); must(b.t, os.Symlink(b.home, b.path("skills/b"))) },
			mend:  func(b *checkBox) { b.remove("skills/b"); b.write("skills/b/SKILL.md", "") },
		},
		{
			id: "version-unknown", severity: "advice", line: "the version of Claude Code is unknown: exit status 1",
			raise: func(b *checkBox) { b.fake("claude", "echo Node.js v24.0.0 >&2; exit 1") }, mend: func(b *checkBox) { b.fake("claude", "echo 2.1.301") },
		},
		{
			id: "codex-too-old", severity: "warning", line: "Codex 0.149.9 is below the GPT-6 CLI floor; update the CLI (install 0.150.0",
			raise: checkCodex("0.149.9", `model = "gpt-6.3-astra"`), mend: checkCodex("0.150.0", `model = "gpt-6.3-astra"`),
		},
		{
			id: "codex-too-old", severity: "warning", line: "Codex 0.99.0 is below the GPT-5.6 CLI floor (0.144.0); update the CLI",
			raise: checkCodex("0.99.0", `model = "gpt-5.10"`), mend: checkCodex("0.144.0", `model = "gpt-5.10"`),
		},
		{
			id: "agents-md-too-large", severity: "warning", line: "Codex reads only 32768 of the 32769 bytes in AGENTS.md (shorten it, or set project_doc_max_bytes = 65536",
			raise: func(b *checkBox) { b.codex("0.177.3", ""); b.write("AGENTS.md", strings.Repeat("x", 32769)) },
			mend:  checkWrites(checkCodexFile, "project_doc_max_bytes = 65536"),
		},
		{
			id: "agents-md-too-large", severity: "advice", line: "of the 40000 bytes in AGENTS.md, web/AGENTS.override.md",
			raise: func(b *checkBox) {
				for _, name := range []string{"AGENTS.md", "web/AGENTS.md", "web/AGENTS.override.md"} {
					b.write(name, strings.Repeat("x", 20000))
				}
				b.dir = b.path("web")
			},
			mend: checkWrites("AGENTS.md", strings.Repeat("x", 12768)),
		},
		{
			id: "transcript-format", severity: "warning", line: "Claude Code writes its transcripts in a format that we do not understand",
			raise: checkWrites("~/.claude/projects/p/s.jsonl", `{"speaker":"human","words":"hi"}`+"\n"), mend: checkRemoves("~/.claude/projects/p/s.jsonl"),
		},
		{
			id: "action-too-old", severity: "warning", line: "actions/setup-python@v5.1.0 in .github/workflows/ci.yml:2, bump to v6 (write actions/setup-python@v6)",
			raise: checkWrites(checkWorkflow, "steps:\r\n  - uses: 'actions/setup-python@v5.1.0' # old\r\n"), mend: checkEdits(checkWorkflow, "v5.1.0", "v6"),
		},
		{
			id: "action-sha-pin", severity: "advice", line: "actions/checkout@1a1a1a1 in .github/workflows/ci.yml:1 pinned by SHA, review manually",
			raise: checkWrites(checkWorkflow, "uses: actions/checkout@"+strings.Repeat("1a", 20)), mend: func(b *checkBox) { b.config("check.ignore: action-sha-pin") },
		},
		{
			id: "workflow-unreadable", severity: "advice", line: "ci.yml: not a regular file",
			raise: checkWrites(checkWorkflow+"/x", ""), mend: checkRemoves(checkWorkflow),
		},
	}
}

func TestEachFindingIsRaisedAndClearedByItsFix(t *testing.T) {
	wantContains(t, newCheckBox(t).healthy().run("check"), "all clear")
	for _, c := range slices.Concat(checkHookCases(), checkFileCases()) {
		t.Run(c.id, func(t *testing.T) { c.run(t, newCheckBox(t).healthy()) })
	}
}

func TestTheManualListsExactlyTheFindingsThatAreTested(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/reference/check.md")
	must(t, err)
	_, tables, _ := strings.Cut(string(manual), "\n## Findings")
	tables, _, _ = strings.Cut(tables, "\n## ")
	var listed []string
	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z-]+)`").FindAllStringSubmatch(tables, -1) {
		listed = append(listed, row[1])
	}
	tested := []string{"check-failed"} // only a bug raises it, so its test is in the package
	for _, c := range slices.Concat(checkHookCases(), checkFileCases(), checkAnywhereCases(), checkRejectionCases(), checkTrustCases()) {
		tested = append(tested, c.id)
	}
	slices.Sort(listed)
	slices.Sort(tested)
	if tested = slices.Compact(tested); !slices.Equal(listed, tested) {
		t.Errorf("listed: %v\ntested: %v", listed, tested)
	}
}
