//go:build unix

package e2e

import (
	"os"
	"testing"
)

func TestStartNamesOtherSessionsInTheCheckout(t *testing.T) {
	s := newSandbox(t)
	s.env = append(s.env, "SO_NOW=2026-01-01T00:00:00Z")
	s.statusHost()
	wantLacks(t, s.hook("claude", "SessionStart", nil).Raw, "other session")
	must(t, os.Mkdir(s.path("below"), 0o755))
	s.hook("codex", "PermissionRequest", fields{"cwd": s.path("below")})
	s.hook("gemini", "BeforeAgent", fields{"cwd": newSandbox(t).repo})

	s.env = append(s.env, "SO_NOW=2026-01-01T00:02:00Z")
	_, kill := s.statusHost()
	const fact = "2 other sessions in this checkout: codex (waiting for approval, 2m), claude (idle, 2m)"
	got := s.hook("claude", "SessionStart", fields{"session_id": "s2"})
	wantContains(t, got.Person, fact)
	wantContains(t, got.Model, fact)
	wantLacks(t, s.hook("claude", "SessionStart", fields{"session_id": "s2", "source": "compact"}).Raw, "other session")

	wantContains(t, s.run("start"), "3 other sessions")
	kill()
	wantContains(t, s.run("start"), "2 other sessions")
	s.env = append(s.env, "CODEX_SESSION_ID=s1") // the model runs it
	wantContains(t, s.run("start", "--json"), "1 other session in this checkout: claude")
}

func TestStartTellsOnlyTheModelOfASessionAtRest(t *testing.T) {
	s := newSandbox(t)
	s.statusHost()
	s.hook("claude", "Stop", nil)
	s.statusHost()
	got := s.hook("claude", "SessionStart", fields{"session_id": "s2"})
	wantLacks(t, got.Person, "other session")
	wantContains(t, got.Model, "1 other session in this checkout: claude (idle")
}

func TestStartNeverNamesASessionThatEnded(t *testing.T) {
	s := newSandbox(t)
	s.statusHost()
	for _, event := range []string{"UserPromptSubmit", "SessionEnd", "PostToolUse"} { // the last comes late
		s.hook("codex", event, fields{"turn_id": "t1"})
	}
	wantLacks(t, s.hook("claude", "SessionStart", fields{"session_id": "s2"}).Raw, "other session")
}

func TestStartNeverNamesItsEarlierSelf(t *testing.T) {
	for _, c := range []struct{ host, lastEvent string }{
		{"claude", "UserPromptSubmit"}, {"claude", "StopFailure"}, {"codex", "Stop"}, {"gemini", "AfterAgent"},
	} {
		s := newSandbox(t)
		s.hook(c.host, c.lastEvent, nil)
		wantLacks(t, s.hook(c.host, "SessionStart", fields{"session_id": "s2", "source": "clear"}).Raw, "other session")
	}
}

func TestStartNamesAWorkingSessionOfTheSameCodexServer(t *testing.T) {
	s := newSandbox(t)
	s.hook("codex", "UserPromptSubmit", fields{"session_id": "neighbour"})
	s.hook("codex", "Stop", fields{"session_id": "cleared"})
	got := s.hook("codex", "SessionStart", fields{"source": "clear"})
	wantContains(t, got.Person, "1 other session in this checkout: codex (working")
	s.wantStatus("codex:neighbour working", "codex:s1 idle")
}
