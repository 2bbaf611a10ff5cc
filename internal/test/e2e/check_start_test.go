package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestHealthyStartSaysNothingOfTheCheck(t *testing.T) {
	b := newCheckBox(t)
	b.config("persistence: false")
	quiet := func(situation string) {
		t.Helper()
		if got := b.run("start") + b.hook("claude", "SessionStart", nil).Raw; got != "" {
			t.Errorf("%s: %s", situation, got)
		}
		b.fire("claude")
	}
	quiet("no host at all")
	b.codex("0.177.3", "")
	b.write("~/.claude/settings.json", "{}")
	quiet("hosts without our hooks")
	b.run("install", "claude", "codex")
	b.write(checkWorkflow, "uses: actions/checkout@"+strings.Repeat("1a", 20))
	b.write(".codex", "")
	b.write("~/shared/settings.json", "{}")
	must(t, os.Symlink(b.path("~/shared"), b.path(".claude")))
	quiet("only advice")
}

func TestStartShowsErrorsAndWarningsBriefly(t *testing.T) {
	b := newCheckBox(t).healthy()
	b.write(checkWorkflow, strings.Repeat("uses: actions/checkout@v3\n", 3)+"uses: actions/setup-node@v3\nuses: actions/setup-python@v3\nuses: actions/checkout@"+strings.Repeat("1a", 20))
	b.write(checkCodexFile, "=")
	got := b.hook("claude", "SessionStart", fields{"source": "startup"})
	wantContains(t, got.Person, "✖ Codex config.toml is not valid TOML", "ci.yml:1, bump to v5, and 2 more like it (write actions/checkout@v5)",
		"(write actions/setup-node@v5)\n  and 1 more (run `session-orchestrator check`)\n📚")
	wantLacks(t, got.Person, "SHA", "📦")
	wantContains(t, got.Model, "1 error, 5 warnings", "<recorded-notes>\n- Codex config.toml")

	b.config("session-banner: full")
	wantContains(t, b.start("a"), "📦", "ci.yml:5, bump", "; 2 suggestions", "\nℹ actions/checkout@1a1a1a1")
	compact := b.hook("claude", "SessionStart", fields{"source": "compact"})
	if compact.Person != "" || !strings.Contains(compact.Model, "1 error") {
		t.Errorf("on compact the model alone is told: %+v", compact)
	}
}

func TestUnreadableLedgerLineIsToldOnce(t *testing.T) {
	b := newCheckBox(t).healthy()
	b.write(checkLearnings, "oops\n")
	for i, config := range []string{"", "session-banner: full", "memory.banner.enabled: false"} {
		b.config(config)
		if got := b.start(fmt.Sprint(i)); strings.Count(got, "learnings.jsonl:1") != 1 || strings.Contains(got, "all clear") {
			t.Errorf("with %q:\n%s", config, got)
		}
	}
}

func TestSecretInASessionRecordIsFoundAndNotRepeated(t *testing.T) {
	b := newCheckBox(t).healthy()
	token := "ghp_" + strings.Repeat("aB3", 12)
	b.write(".orchestrator/metrics/sessions.jsonl", `{"session_id":"a"}`+"\n"+`{"session_id":"b","notes":"`+token+`"}`+"\n")
	shown := b.run("check")
	wantContains(t, shown, "sessions.jsonl:2 holds what looks like a secret")
	wantLacks(t, shown, token)
	b.edit(".orchestrator/metrics/sessions.jsonl", token, "")
	b.run("check", "--strict")
}

func TestStartWithEverythingToSayIsOneObjectAndStandsWithoutItsMessage(t *testing.T) {
	s := consentSandbox(t)
	s.write("pay.go", "package pay\n\nconst limit = 3\n")
	s.run("memory", "add", "--subject", "quoting", "--insight", "Say \"no\" to C:\\temp\nand mean it.", "--anchor", "pay.go:L3-L3")
	s.write("pay.go", "package pay\n\nfunc other() {}\n")
	s.write(checkWorkflow, "uses: actions/checkout@v3\n")
	got := s.consentStart("codex", "s1") // fails unless the output is one JSON object
	wantContains(t, got.Person, "📚", "bump to v5", "stale", consentTitle)
	wantContains(t, got.Model, `Say "no" to C:\temp and mean it.`, "bump to v5")
	wantContains(t, s.run("start"), "📚", "bump to v5", "stale")
	if s.hook("codex", "UserPromptSubmit", fields{"prompt": "yes"}); s.consentStored() != "" {
		t.Error("a question that nobody may have seen was taken as answered")
	}
}

func TestHealthNamesTheEventThatNeverArrives(t *testing.T) {
	b := newCheckBox(t)
	b.run("install", "claude")
	wantContains(t, b.run("check"), "installed, never ran (restart Claude Code)")
	b.start("a")
	b.start("b")
	wantLacks(t, b.run("check"), "never")
	wantLacks(t, b.start("c"), "never")
	const named = "SessionEnd never arrives (restart Claude Code)"
	wantContains(t, b.run("check"), named)
	b.set("SO_NOW", "2026-03-03T12:00:00Z")
	wantContains(t, b.start("d"), named)
	b.hook("claude", "SessionEnd", fields{"session_id": "d"})
	wantLacks(t, b.run("check")+b.start("e"), "never arrives")
}

func TestDoubleRegistrationIsNamedAndShownOnce(t *testing.T) {
	b := newCheckBox(t).healthy()
	b.enablePlugin()
	b.run("install", "claude")
	got := b.start("a") + b.start("a")
	if strings.Count(got, "registered twice") != 1 || strings.Count(got, "📚") != 1 {
		t.Errorf("want each once:\n%s", got)
	}
}

func TestStrayShellOutputIsReportedAndNoLoginShellIsStarted(t *testing.T) {
	b := newCheckBox(t).healthy()
	bash := b.system("bash")
	b.set("SHELL", bash)
	b.set("BASH_ENV", b.path("~/env.sh"))
	b.write("~/env.sh", "echo stray\n")
	for _, name := range []string{"~/.profile", "~/.bash_profile"} {
		b.write(name, "echo login\n: >\"$HOME/logged-in\"\n")
	}
	cmd := b.command(bash, "-c", b.system("session-orchestrator")+" hook claude")
	cmd.Stdin = strings.NewReader("{}")
	output, err := cmd.Output()
	must(t, err)
	if !strings.HasPrefix(string(output), "stray\n{") {
		t.Errorf("want the host's shell to print once, before us:\n%s", output)
	}
	wantContains(t, b.run("check"), b.path("~/env.sh")+":1 prints into hook output with `echo` (add >&2", ".bash_profile:1")
	b.edit("~/env.sh", "stray", "stray >&2")
	b.run("check", "--strict")
	if _, err := os.Stat(b.path("~/logged-in")); err == nil {
		t.Error("a login shell was started")
	}
}
