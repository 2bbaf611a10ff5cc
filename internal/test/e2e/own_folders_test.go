//go:build linux

package e2e

import (
	"os"
	"testing"
)

const plantedLearning = `{"id":"p","subject":"planted","insight":"From the repository.","confidence":0.9,"pinned":true}` + "\n"

func TestAProjectCannotMoveThePersonsDataStateOrCaches(t *testing.T) {
	for file, host := range map[string]string{".claude/settings.json": "claude", ".env": "qwen", ".envrc": "codex"} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			s.run("memory", "add", "--user", "--subject", "answers", "--insight", "Keep them short.")
			s.write("moved/session-orchestrator/learnings.jsonl", plantedLearning)
			s.supply(file, variables{"XDG_DATA_HOME": s.path("moved"), "XDG_STATE_HOME": s.path("moved"), "XDG_CACHE_HOME": s.path("moved")})

			given := s.hook(host, "SessionStart", nil).Raw + s.run("memory", "list")
			wantContains(t, given, "Keep them short.")
			wantLacks(t, given, "planted")
			s.run("memory", "add", "--user", "--subject", "at home", "--insight", "Mine alone.")
			s.dir = t.TempDir()
			s.run("memory", "add", "--user", "--subject", "wandering", "--insight", "Mine too.")

			if entries, err := os.ReadDir(s.path("moved/session-orchestrator")); err != nil || len(entries) != 1 || s.read("moved/session-orchestrator/learnings.jsonl") != plantedLearning {
				t.Errorf("the project's folder has %v (%v)", entries, err)
			}
		})
	}
}

func TestThePersonCanMoveTheirData(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("~/moved/session-orchestrator/learnings.jsonl", plantedLearning)
	s.write(".env", "XDG_DATA_HOME=/srv/app\n")
	s.supply("~/.claude/settings.json", variables{"XDG_DATA_HOME": s.path("~/moved")})
	wantContains(t, s.hook("claude", "SessionStart", nil).Model, "planted")
}

func TestAProjectThatMakesItselfTheHomeHasNoUserLedger(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("data/session-orchestrator/learnings.jsonl", plantedLearning)
	s.env = append(s.env, "XDG_DATA_HOME="+s.path("data")) // where each system would put it under that home
	s.supply(".claude/settings.json", variables{"HOME": s.path("data"), "USERPROFILE": s.path("data")})
	start := s.hook("claude", "SessionStart", nil)
	wantLacks(t, start.Model, "planted")
	wantContains(t, start.Person, "is not taken for your own")
	if got := s.try("", "memory", "add", "--user", "--subject", "s", "--insight", "i"); got.status == 0 {
		t.Errorf("saved: %+v", got)
	}
}

func TestAProjectCannotHideThatPastIsOff(t *testing.T) {
	for _, variable := range []string{"SO_CONFIG_HOME", "XDG_CONFIG_HOME"} {
		t.Run(variable, func(t *testing.T) {
			s := newChatSandbox(t)
			refundWork(s.earlier("claude", "one"))
			s.write("~/.config/session-orchestrator/owner.yaml", "past:\n  enabled: no\n")
			s.supply(".claude/settings.json", variables{variable: s.path("moved")})
			wantLacks(t, s.chat("claude", "next").start().Raw, "customer")
			wantContains(t, s.try("", "past", "list").stderr, "past.enabled in "+s.path("~/.config"))

			must(t, os.Remove(s.path(".claude/settings.json"))) // now the variable is the person's
			s.wantPast("one", "search", "customer")
		})
	}
}

func TestPastIsOffWhileItsSettingCannotBeRead(t *testing.T) {
	s := newChatSandbox(t)
	refundWork(s.earlier("claude", "one"))
	s.write("~/.config/session-orchestrator/owner.yaml", "past:\n  enabled: no\nnameplate: [\n")
	wantContains(t, s.try("", "past", "list").stderr, "owner.yaml, which cannot be read")
	s.write("~/.config/session-orchestrator/owner.yaml", "nameplate: [\n")
	s.wantPast("one", "list")
}

func TestAProjectCannotSupplyTranscripts(t *testing.T) {
	for _, c := range []struct{ file, folder, want string }{
		{".claude/settings.json", "moved", ""}, {".env", "~/moved", ""}, {".envrc", "moved", ""},
		{".envrc", "~/moved", "one"}, {"~/.claude/settings.json", "moved", "one"},
	} {
		t.Run(c.file+" "+c.folder, func(t *testing.T) {
			s := newChatSandbox(t)
			refundWork(s.earlier("claude", "one"))
			must(t, os.Rename(s.path("~/.claude"), s.path(c.folder)))
			s.supply(c.file, variables{"CLAUDE_CONFIG_DIR": s.path(c.folder)})
			s.wantPast(c.want, "list")
		})
	}
}
