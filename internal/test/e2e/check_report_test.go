package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

const checkFallback = `📦 session-orchestrator active
   ├── Agent: <model>
   └── Session check: checks unavailable (run session-orchestrator check)
`

// stateFile returns the path of one of the project's files of the check, once a start has made their folder.
func (b *checkBox) stateFile(name string) string {
	b.t.Helper()
	events, err := filepath.Glob(b.path("~/.local/state/session-orchestrator/check/*/session-event.json"))
	if err != nil || len(events) != 1 {
		b.t.Fatalf("want one project's event, got %v, %v", events, err)
	}
	return filepath.Join(filepath.Dir(events[0]), name)
}

func TestReportIsPrintedOnlyForTheLatestStart(t *testing.T) {
	b := newCheckBox(t)
	wantFallback := func(why string) {
		t.Helper()
		if got := b.run("check", "--report"); got != checkFallback {
			t.Errorf("%s:\n%s", why, got)
		}
	}
	wantFallback("before any start")
	b.start("a")
	file, first := b.stateFile("banner.txt"), b.run("check", "--report")
	shape := `^<!-- session-orchestrator banner event_ts=1772366400\.0 run_id=\w+ completed=true rendered_at=2026-03-01T12:00:00Z -->\n📦.*\n(   ├── .*\n){5}   └── Session check: .*\n$`
	if !regexp.MustCompile(shape).MatchString(first) {
		t.Errorf("report:\n%s", first)
	}
	must(t, os.Chtimes(file, time.Unix(1, 0), time.Unix(1, 0)))
	b.run("check")
	b.run("start")
	if b.run("check", "--report") != first {
		t.Error("the report must outlast an old file time, and commands that are no session")
	}
	b.edit(file, "event_ts=1772366400.0", "event_ts=1772366400.001")
	wantFallback("another event")
	b.start("b")
	b.write(file, first)
	wantFallback("an earlier run of the same event, in a new file")

	b.start("c")
	b.dir = b.home
	wantFallback("outside the project")
}

func TestReportIsWrittenAfterAStartThatFailed(t *testing.T) {
	b := newCheckBox(t)
	b.write("~/.local/state/session-orchestrator/sessions", "in the way")
	b.write(checkSettings, "{")
	wantContains(t, b.start("a"), "⚠ session: ")
	wantContains(t, b.run("check", "--report"), "completed=false", "Session check: session: ", "settings.json:1: not valid JSON")
}

func (b *checkBox) tool(name string, input fields) reply {
	return b.hook("claude", "PreToolUse", fields{"tool_name": name, "tool_input": input})
}

func (b *checkBox) held(name string, input fields) bool {
	return strings.Contains(b.tool(name, input).Raw, `"permissionDecision":"deny"`)
}

func TestGateHoldsAllButReadsUntilTheBannerIsAcknowledged(t *testing.T) {
	b := newCheckBox(t)
	work := fields{"command": "make"}
	if b.start("off"); b.held("Bash", work) {
		t.Fatal("the gate is on without an opt-in")
	}
	b.config("session-banner-gate: true")
	wantContains(t, b.hook("claude", "SessionStart", nil).Model, "check --report", "check --ack")
	ack, program := b.stateFile("banner-emitted.json"), b.system("session-orchestrator")
	wantContains(t, b.tool("Bash", work).Raw, "deny", ack, `{\"ts\": 1772366400.0}`, "session-banner-gate: false")
	wantContains(t, b.hook("gemini", "BeforeTool", fields{"tool_name": "write_file"}).Raw, `"decision":"deny"`)

	must(t, os.Symlink(filepath.Dir(ack), b.path("~/link")))
	for _, c := range []struct {
		tool  string
		input fields
		held  bool
	}{
		{"Read", fields{"file_path": "a.go"}, false},
		{"Write", fields{"file_path": ack}, false},
		{"Write", fields{"file_path": b.path("~/link/banner-emitted.json")}, false},
		{"Bash", fields{"command": program + " check --report"}, false},
		{"Write", fields{"file_path": "banner-emitted.json"}, true},
		{"Bash", fields{"command": "session-orchestrator check --ack && make"}, true},
		{"mcp__db__query", nil, true},
	} {
		if got := b.held(c.tool, c.input); got != c.held {
			t.Errorf("%s %v: held is %v", c.tool, c.input, got)
		}
	}
	if got := b.hook("claude", "PreToolUse", fields{"tool_name": "Bash", "agent_id": "a1"}).Raw; got != "" {
		t.Errorf("a subagent cannot show a banner: %s", got)
	}

	for name, open := range map[string]func(){
		"the command": func() { b.run("check", "--ack") },
		"its hook, alone": func() {
			b.tool("Bash", fields{"command": "session-orchestrator check --report && " + program + " check --ack"})
		},
		"writing the file":  func() { b.write(ack, `{"ts": 1772366400.0}`) },
		"the variable":      func() { b.set("SO_BANNER_GATE", "off") },
		"taking the opt-in": func() { b.config("session-banner-gate: false") },
	} {
		b.remove(ack)
		b.set("SO_BANNER_GATE", "")
		b.config("session-banner-gate: true")
		held := b.held("Bash", work)
		if open(); !held || b.tool("Bash", work).Raw != "" {
			t.Errorf("%s did not open a closed gate", name)
		}
	}
}

func TestStaleAcknowledgementOnlyAdvises(t *testing.T) {
	b := newCheckBox(t)
	b.write("~/.config/session-orchestrator/owner.yaml", "session-banner-gate: true\n")
	b.start("s1")
	b.run("check", "--ack")
	b.set("SO_NOW", "2026-03-01T13:00:00Z")
	wantLacks(t, b.hook("claude", "SessionStart", fields{"source": "compact"}).Model, "--ack")
	b.hook("claude", "SessionStart", fields{"source": "clear"})
	first, second := b.tool("Bash", nil), b.tool("Bash", nil)
	wantContains(t, first.Model, "[banner-gate]", "event_ts=1772370000.0, emitted_ts=1772366400.0")
	if strings.Contains(first.Raw, "deny") || second.Raw != "" {
		t.Errorf("want one piece of advice and no refusal, got:\n%s\n%s", first.Raw, second.Raw)
	}
}

func TestCheckFilesOfVersionOneOpenWhole(t *testing.T) {
	const snapshot = "testdata/snapshots/v1/check/"
	b := newCheckBox(t)
	b.fake("claude", "echo 2.1.300")
	b.run("install", "claude")
	b.start("s1")
	restore := func(name, to string) string {
		content, err := os.ReadFile(snapshot + name)
		must(t, err)
		b.write(to, string(content))
		return string(content)
	}
	restore("session-event.json", b.stateFile("session-event.json"))
	if saved := restore("banner.txt", b.stateFile("banner.txt")); b.run("check", "--report") != saved {
		t.Error("the report was not printed as it was saved")
	}
	restore("claude.start", "~/.local/state/session-orchestrator/check/fired/claude.start")
	restore("latest.json", "~/.cache/session-orchestrator/check/latest.json")
	wantContains(t, b.run("check"), "SessionEnd never arrives", "2.1.300 → 2.2.0")

	b.config("session-banner-gate: true")
	b.hook("claude", "SessionStart", fields{"source": "resume"})
	held := b.held("Bash", nil)
	if restore("banner-emitted.json", b.stateFile("banner-emitted.json")); !held || b.tool("Bash", nil).Raw != "" {
		t.Error("the acknowledgement did not answer the event")
	}
}

func TestAFirstStartRemovesTheReportsOfCheckoutsThatAreGone(t *testing.T) {
	const state = "~/.local/state/session-orchestrator/"
	b := newCheckBox(t)
	b.write("~/.config/session-orchestrator/owner.yaml", "session-banner: full\n")
	startIn := func(name string) {
		b.write("~/"+name+"/CLAUDE.md", "## Session Config\npersistence: true\n")
		b.dir = b.path("~/" + name)
		b.hook("claude", "SessionStart", fields{"session_id": name, "cwd": b.dir})
	}
	wantKept := func(reports, headers int) {
		t.Helper()
		events, _ := filepath.Glob(b.path(state + "check/*/session-event.json"))
		readings, _ := filepath.Glob(b.path(state + "header/*.json"))
		if len(events) != reports || len(readings) != headers {
			t.Errorf("want %d and %d, got %v and %v", reports, headers, events, readings)
		}
	}
	startIn("stays")
	startIn("goes")
	b.dir = b.home
	b.remove("~/goes")
	const old, recent = state + "check/0000000000000001/session-event.json", state + "check/0000000000000002/session-event.json"
	b.write(old, `{"ts":1.0}`)
	b.write(recent, `{"ts":1.0}`)
	must(t, os.Chtimes(b.path(old), time.Unix(1, 0), time.Unix(1, 0)))
	startIn("stays")
	wantKept(4, 2)
	startIn("new")
	wantKept(3, 2)
	b.read(recent)
}
