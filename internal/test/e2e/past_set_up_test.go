package e2e

import (
	"strings"
	"testing"
	"time"
)

const (
	noTestTarget = "make: *** No rule to make target 'test'.  Stop."
	fixSaved     = "📚 Saved: `make test` fails here, `make check` works"
	fixInsight   = "`make test` fails here (make: *** No rule to make target 'test'. Stop.). `make check` works."
)

func stumble(c *chat) *chat {
	c.start()
	return c.ask("Run the tests").shell("make test", 2, noTestTarget).shell("cat Makefile", 0, "check:").shell("make check", 0, "ok").answer("They pass.")
}

func (c *chat) beforeShell(command string) string {
	return c.event("PreToolUse", fields{"tool_name": "Bash", "tool_input": fields{"command": command}}).Model
}

func TestASetUpFixLearnsItself(t *testing.T) {
	for _, host := range []string{"claude", "codex"} {
		t.Run(host, func(t *testing.T) {
			s := newChatSandbox(t)
			if told := stumble(s.chat(host, "one")).told.Person; told != fixSaved {
				t.Errorf("the person was told %q", told)
			}
			wantContains(t, s.run("memory", "list", "--json"), `"type":"setup-fix"`, `"scope":"private"`, fixInsight)
			wantLacks(t, s.read(".orchestrator/metrics/learnings.jsonl"), "make")

			next := s.chat("claude", "two")
			wantContains(t, next.start().Model, fixInsight)
			wantLacks(t, next.beforeShell("make check")+next.beforeShell("echo make test")+next.beforeShell("make -C api test"), "fails here")
			wantContains(t, next.beforeShell("git status && make test 2>&1 | tail"), fixInsight)

			wantLacks(t, stumble(s.chat(host, "three")).told.Person, "Saved")
			if list := s.run("memory", "list"); strings.Count(list, "setup-fix") != 1 {
				t.Errorf("the learnings are:\n%s", list)
			}
			s.env = append(s.env, "SO_NOW="+time.Now().AddDate(0, 0, 61).Format(time.RFC3339))
			wantContains(t, stumble(s.chat(host, "after-it-expired")).told.Person, fixSaved)
		})
	}
}

func TestASetUpFixFromAKilledSessionIsSavedByTheNext(t *testing.T) {
	s := newChatSandbox(t)
	s.chat("codex", "killed").ask("Run the tests").shell("make test", 2, noTestTarget).shell("make check", 0, "ok")
	next := s.chat("claude", "next")
	next.start()
	wantContains(t, next.ask("Go on").told.Person, fixSaved)
}

func TestASetUpFixComesWithTheFailureWhereItCannotComeBefore(t *testing.T) {
	s := newChatSandbox(t)
	stumble(s.chat("claude", "one"))
	got := s.hook("gemini", "AfterTool", fields{
		"tool_name": "run_shell_command", "tool_input": fields{"command": "make test"}, "tool_response": fields{"llmContent": "Output: " + noTestTarget + "\nExit Code: 2"},
	})
	wantContains(t, got.Model, fixInsight)
}

func TestASetUpFixIsRetiredWhenItsCommandWorks(t *testing.T) {
	s := newChatSandbox(t)
	c := stumble(s.chat("claude", "one")).ask("Add a test target").edit("Makefile")
	wantLacks(t, c.shell("make test || true", 0, "").told.Person, "Retired")
	wantContains(t, c.shell("make test", 0, "ok").answer("Added.").told.Person, "Retired")
	wantLacks(t, s.chat("claude", "two").start().Model, "fails here")
}

func TestWhatTeachesNoSetUpFix(t *testing.T) {
	for _, host := range []string{"claude", "codex"} {
		t.Run(host, func(t *testing.T) {
			s := newChatSandbox(t)
			s.chat(host, "edit").ask("Run the tests").shell("make test", 2, noTestTarget).edit("Makefile").shell("make check", 0, "ok").answer("Done.")
			s.chat(host, "test").ask("Run the tests").shell("go test ./...", 1, "--- FAIL: TestA").shell("go test ./b", 0, "ok").answer("Done.")
			s.write("AGENTS.md", "## Session Config\npast.enabled: false\n")
			stumble(s.chat(host, "off"))
			wantLacks(t, s.run("memory", "list", "--all", "--json"), "setup-fix")
		})
	}
}
