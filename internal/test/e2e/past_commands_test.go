package e2e

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/goccy/go-json"
)

// pastIDs returns the ids that a past command gives, in order.
func (s *sandbox) pastIDs(args ...string) string {
	s.t.Helper()
	var sessions []struct {
		ID string `json:"session_id"`
	}
	must(s.t, json.Unmarshal([]byte(s.run(append(append([]string{"past"}, args...), "--json")...)), &sessions))
	var ids []string
	for _, session := range sessions {
		ids = append(ids, session.ID)
	}
	return strings.Join(ids, " ")
}

func (s *sandbox) wantPast(want string, args ...string) {
	s.t.Helper()
	if got := s.pastIDs(args...); got != want {
		s.t.Errorf("past %q gives %q, want %q", args, got, want)
	}
}

func TestPastCommands(t *testing.T) {
	s := newChatSandbox(t)
	one := refundWork(s.earlier("claude", "one")).shell("cat x", 0, "toolresult")
	one.row(fields{"type": "attachment", "attachment": fields{"type": "hook_additional_context", "content": []string{"injected"}}}, "", nil)
	s.earlier("codex", "two").ask("Why do webhooks arrive twice?\nThe key is " + aKey).answer("The sender retries. No refund is affected.")
	s.dir = s.addWorktree("other")
	s.earlier("claude", "linked").ask("Rename the basket type").answer("Renamed.")
	s.dir = s.repo + "-old"
	s.earlier("codex", "foreign").ask("Refund policy for another shop").answer("Noted.")
	s.dir = s.repo

	s.wantPast("linked two one", "list")
	s.wantPast("foreign linked", "list", "--all-projects", "--limit", "2")
	s.wantPast("one two", "search", "refunds")
	s.wantPast("one", "search", "refunds", "--limit", "1")
	s.wantPast("foreign", "search", "policy", "--all-projects")
	s.wantPast("", "search", "policy toolresult injected")
	s.wantPast("two", "show", "tw")
	wantContains(t, s.run("past", "search", "retry", "--json"), `"host":"codex"`, `"cwd":`, `"started_at":"20`, `"excerpt":"The sender retries.`, `"resume":"codex resume two"`)
	wantContains(t, s.run("past", "search", "cent"), "claude · main\n  One test is off by a cent.\n  claude --resume one\n")
	wantContains(t, s.run("past", "show", "one"), "\n  Also refund the shipping cost\n", "\n  Refund takes a list now.\n")
	wantContains(t, s.try("", "past", "show", "foreign").stderr, "no session of this project", "--all-projects")

	want := "Let a customer refund part of an order\nAlso refund the shipping cost\nWhy do webhooks arrive twice?\n  The key is [REDACTED]\nRename the basket type\n"
	s.write(strings.Replace(one.file, "one.jsonl", "fork.jsonl", 1), strings.ReplaceAll(s.read(one.file), `"one"`, `"fork"`))
	if got := s.run("past", "prompts", "--since", "7d"); got != want {
		t.Errorf("the prompts are:\n%s", got)
	}
	s.wantPast("", "prompts", "--since", "2099-01-01")
	wantContains(t, s.try("", "past", "prompts", "--since", "lately").stderr, `--since is "lately"`)
	wantLacks(t, s.derived(), aKey, "toolresult", "injected")
}

func TestThePastIndexFollowsItsTranscripts(t *testing.T) {
	s := newChatSandbox(t)
	one, two := refundWork(s.earlier("claude", "one")), s.earlier("codex", "two").ask("Explain the zebra module").answer("It has stripes.")
	s.wantPast("two", "search", "zebra")

	s.write(one.file, s.read(one.file)+"not JSON\n"+`{"type":"user","message":{"content":"an okapi`)
	s.wantPast("", "search", "okapi")
	s.write(one.file, s.read(one.file)+` at last"}}`+"\n")
	s.wantPast("one", "search", "okapi customer")
	s.write(one.file, strings.Replace(s.read(one.file), "customer", "merchant", 1))
	s.wantPast("", "search", "customer")

	files, _ := filepath.Glob(s.path("~/.cache/session-orchestrator/past/*"))
	for _, file := range files {
		if info, err := os.Stat(file); err == nil && runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %v", file, info.Mode())
		}
		s.write(file, "damaged")
		s.wantPast("one", "search", "merchant")
	}
	if len(files) < 4 && runtime.GOOS == "linux" {
		t.Errorf("the index is %q", files)
	}

	must(t, os.Remove(two.file))
	s.hook("claude", "SessionEnd", nil)
	wantLacks(t, s.derived(), "zebra")
	must(t, os.Remove(one.file))
	s.wantPast("", "list")
	wantLacks(t, s.derived(), "merchant")
}

func TestPastNeedsNoWritableCache(t *testing.T) {
	s := newChatSandbox(t)
	s.write("~/file", "")
	s.env = append(s.env, "XDG_CACHE_HOME="+s.path("~/file"))
	refundWork(s.earlier("claude", "one"))
	s.wantPast("one", "search", "shipping")
}

func TestPastTurnedOff(t *testing.T) {
	for file, setting := range map[string]string{
		"AGENTS.md": "## Session Config\npast.enabled: false\n",
		"~/.config/session-orchestrator/owner.yaml": "past:\n  enabled: no\n",
	} {
		t.Run(filepath.Base(file), func(t *testing.T) {
			s := newChatSandbox(t)
			refundWork(s.chat("claude", "before"))
			s.wantPast("before", "list")
			s.write(file, setting)
			refundWork(s.chat("codex", "after"))
			wantLacks(t, s.chat("claude", "next").start().Raw, "customer")
			got := s.try("", "past", "search", "refund", "--json")
			if wantContains(t, got.stderr, "past.enabled", filepath.Base(file)); got.status != 1 || got.stdout != "" {
				t.Errorf("got %+v", got)
			}
			s.dir = s.home
			wantLacks(t, s.try("", "past", "list", "--all-projects").stdout+s.derived(), "customer")
		})
	}
}

func TestCheckFindsATranscriptFormatThatChanged(t *testing.T) {
	s := newChatSandbox(t)
	refundWork(s.earlier("claude", "old"))
	s.earlier("codex", "never-asked")
	wantLacks(t, s.try("", "check", "--json").stdout, "transcript-format")
	renamed := refundWork(s.earlier("claude", "new"))
	s.write(renamed.file, strings.ReplaceAll(s.read(renamed.file), `"message"`, `"body"`))
	wantContains(t, s.try("", "check", "--json").stdout, "transcript-format", "Claude Code writes its transcripts in a format", "new.jsonl")
	wantLacks(t, s.chat("claude", "next").start().Raw, "format")
}
