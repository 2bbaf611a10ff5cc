package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// checkRejectionCases are files that we can read, and with which the real hosts were seen to run no hook, or not that one.
func checkRejectionCases() (cases []checkCase) {
	const codexHooks, stop = "~/.codex/hooks.json", `"Stop": [`
	for _, c := range [][4]string{
		{checkSettings, `"PreToolUse": [`, `"PreToolUse": [{"matcher": {"tools": ["Bash"]}, "hooks": []},`, "settings.json: hooks.PreToolUse[0].matcher must be a string"},
		{checkSettings, `"hooks": {`, `"permissions": {"deny": "Bash"}, "hooks": {`, "permissions.deny must be a list"},
		{codexHooks, stop, stop + `{"hooks": [{"command": "true"}]},`, `hooks.Stop[0].hooks[0] has no "type"`},
		{codexHooks, stop, stop + `{"hooks": [{"type": "command", "command": "true", "timeout": "5"}]},`, "timeout must be a number"},
		{codexHooks, `"hooks": {`, `"version": 1, "hooks": {`, "hooks.json: version must be removed"},
		{codexHooks, "{\n  \"hooks\"", "\ufeff{\n  \"hooks\"", "no byte-order mark"},
	} {
		cases = append(cases, checkCase{
			id: "settings-rejected", severity: "error", line: c[3], mend: checkEdits(c[0], c[2], c[1]),
			raise: func(b *checkBox) { b.run("install", "codex"); b.edit(c[0], c[1], c[2]) },
		})
	}
	for config, line := range map[string]string{
		"[[hooks]]\nevent = 'Stop'\n": "config.toml: hooks must be a table", "[hooks.Stop]\ncommand = 'true'\n": "hooks.Stop must be a list",
		"[[mcp_servers]]\nname = 'x'\n": "mcp_servers must be a table",
	} {
		cases = append(cases, checkCase{id: "codex-config-unreadable", severity: "error", line: line, raise: checkCodex("0.177.3", config), mend: checkWrites(checkCodexFile, "")})
	}
	return cases
}

func checkTrustCases() []checkCase {
	const folders = "~/.gemini/trustedFolders.json"
	return []checkCase{
		{
			id: "folder-untrusted", severity: "warning", line: "Gemini CLI does not trust this folder",
			raise: func(b *checkBox) {
				b.run("install", "gemini")
				b.write(folders, fmt.Sprintf(`{%q: "DO_NOT_TRUST"}`, filepath.Dir(b.repo)))
			},
			mend: func(b *checkBox) { b.edit(folders, "{", fmt.Sprintf(`{%q: "TRUST_FOLDER", `, b.repo)) },
		},
		{
			id: "hooks-disabled", severity: "warning", line: "turned off in Gemini CLI",
			raise: func(b *checkBox) {
				b.run("install", "gemini")
				b.write(".gemini/settings.json", `{"hooksConfig": {"enabled": false}}`)
			},
			mend: checkRemoves(".gemini"),
		},
		{
			id: "hooks-untrusted", severity: "warning", line: "trust them in /hooks",
			raise: func(b *checkBox) {
				b.run("install", "codex")
				b.trustCodex(b.path("~/.codex/hooks.json"))
				b.wrapper = []string{filepath.Join(b.home, "session-orchestrator")}
				must(b.t, os.Symlink(b.system("session-orchestrator"), b.wrapper[0]))
				b.run("install", "codex")
			},
			mend: checkEdits(checkCodexFile, "sha256:1", "sha256:2"),
		},
		{
			id: "hooks-duplicate", severity: "warning", line: "remove one of the entries for Stop, such as: session-orchestrator hook claude 2>/dev/null",
			raise: func(b *checkBox) {
				b.edit(checkSettings, `"Stop": [`, `"Stop": [{"hooks": [{"type": "command", "command": "session-orchestrator hook claude 2>/dev/null"}]},`)
				wantContains(b.t, b.run("install", "claude"), "Stop calls us twice", "2>/dev/null")
			},
			mend: checkEdits(checkSettings, "session-orchestrator hook claude 2>/dev/null", "true"),
		},
		{
			id: "sessions-abandoned", severity: "advice", line: "1 session abandoned, none closed: the agent was killed",
			raise: func(b *checkBox) {
				b.start("killed")
				b.set("SO_NOW", "2026-03-04T12:00:00Z")
				wantContains(b.t, b.start("next"), "1 session abandoned, none closed; see: session-orchestrator check")
			},
			mend: func(b *checkBox) { b.hook("claude", "SessionEnd", fields{"session_id": "next"}) },
		},
	}
}

func TestCheckFindsWhatKeepsAHostFromRunningHooks(t *testing.T) {
	for _, c := range append(checkRejectionCases(), checkTrustCases()...) {
		t.Run(c.id, func(t *testing.T) { t.Parallel(); c.run(t, newCheckBox(t).healthy()) })
	}
}

func TestPipedCheckGivesEachFindingALine(t *testing.T) {
	b := newCheckBox(t).healthy()
	b.config("persistence: maybe")
	b.write(checkWorkflow, "- uses: actions/checkout@v3\n")
	lines := strings.Split(strings.TrimSpace(b.run("check")), "\n")
	if len(lines) != 8 {
		t.Fatalf("want 8 lines, got %q", lines)
	}
	wantContains(t, lines[4], "Skills: none in this project")
	wantContains(t, lines[6], "persistence")
	wantContains(t, lines[7], "checkout@v3")
}

func TestAStartTellsOfUpkeepOnceAndOfFaultsEachTime(t *testing.T) {
	b := newCheckBox(t).healthy()
	b.config("persistence: maybe")
	b.write(checkWorkflow, "- uses: actions/checkout@v3\n")
	wantContains(t, b.start("first"), "checkout@v3", "persistence")
	b.write(checkWorkflow, "- uses: actions/setup-node@v3\n- uses: actions/checkout@v3\n")
	second := b.hook("claude", "SessionStart", fields{"session_id": "second"})
	wantContains(t, second.Person, "setup-node@v3", "persistence")
	wantLacks(t, second.Raw, "checkout@v3")
	wantContains(t, b.run("check"), "checkout@v3")
}

func TestInstallSaysWhenAHostWillNotReadItsFile(t *testing.T) {
	for host, file := range map[string]string{"claude": checkSettings, "codex": "~/.codex/hooks.json", "gemini": "~/.gemini/settings.json"} {
		b := newCheckBox(t)
		b.write(file, "{\n  // mine\n}\n")
		output := b.run("install", host)
		if warns := strings.Contains(output, ":2: a comment") && strings.Contains(output, "will not read"); warns != (host != "gemini") {
			t.Errorf("%s:\n%s", host, output)
		}
	}
}

func TestCheckNamesAHookThatStandsInNoGroup(t *testing.T) {
	b := newCheckBox(t)
	b.write(checkSettings, `{"hooks": {"Stop": [{"type": "command", "command": "true"}]}}`)
	wantContains(t, b.run("install", "claude"), `hooks.Stop[0] has no "hooks"`)
	wantContains(t, b.try("", "check").stdout, `hooks.Stop[0] has no "hooks"`)
}

func TestInstallLeavesACommandThatLeadsToThisProgram(t *testing.T) {
	for command, stays := range map[string]bool{
		"$HOME/bin/session-orchestrator": true, "~/bin/session-orchestrator": true, `\"${TOOLS}/session-orchestrator\"`: true, "session-orchestrator": true,
		"$HOME/gone/session-orchestrator": false, "'$HOME/bin/session-orchestrator'": false,
	} {
		b := newCheckBox(t)
		b.set("TOOLS", b.path("~/bin"))
		must(t, os.Mkdir(b.path("~/bin"), 0o755))
		must(t, os.Symlink(b.system("session-orchestrator"), b.path("~/bin/session-orchestrator")))
		entry := `"command": "` + command + ` hook claude"`
		b.write(checkSettings, `{"hooks": {"SessionStart": [{"hooks": [{"type": "command", `+entry+`}]}]}}`)
		if b.run("install", "claude"); strings.Contains(b.read(checkSettings), entry) != stays {
			t.Errorf("%s should stay: %t\n%s", command, stays, b.read(checkSettings))
		}
		if settings := b.read(checkSettings); stays && strings.Count(settings, `"`+command+" hook claude") != strings.Count(settings, " hook claude") {
			t.Errorf("the other hooks should call %s too:\n%s", command, settings)
		}
	}
}

func TestUninstallSaysWhatItLeaves(t *testing.T) {
	b := newCheckBox(t).healthy()
	b.run("memory", "add", "--subject", "s", "--insight", "i")
	b.start("s1")
	b.edit(checkSettings, `"Stop": [`, `"Stop": [{"hooks": [{"type": "command", "command": "session-orchestrator hook claude | tee log"}]},`)
	wantContains(t, b.run("uninstall"), "your own command, which still calls our hook", "~/.local/state/session-orchestrator", "~/.cache/session-orchestrator")
}
