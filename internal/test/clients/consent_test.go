//go:build clients && linux

package clients

import (
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/test/e2e/terminal"
)

const (
	consentFile = "~/.config/session-orchestrator/telemetry.json"
	question    = "keep one anonymous usage record"
)

// putQuestion is the turn of a model that does as the start context says.
func putQuestion(request string) turn {
	_, rest, told := strings.Cut(request, `{"questions"`)
	if !told {
		return turn{text: "nothing to ask"}
	}
	input, _, _ := strings.Cut(rest, "\n")
	return turn{tool: "AskUserQuestion", input: json.RawMessage(`{"questions"` + input)}
}

// wantNoQuestion opens another session on a later day.
func (r *rig) wantNoQuestion(c client) {
	r.t.Helper()
	r.env = append(r.env, "SO_NOW=2100-01-01")
	s := r.open(c)
	wantLacks(r.t, s.play()+r.model.heard(), question)
	s.quit()
}

func TestConsentDialogInClaudeCode(t *testing.T) {
	for name, tc := range map[string]struct{ keys, says, stored string }{
		"yes":           {terminal.Down + terminal.Enter, "Telemetry: enabled.", `"consent": "granted"`},
		"a stray Enter": {terminal.Enter, "Telemetry: disabled.", `"consent": "denied"`},
		"Esc":           {terminal.Escape, "", `"consent": null`},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.install(claude)
			s := r.open(claude)
			s.say(r.model.script(turn{from: putQuestion}))
			wantContains(t, s.Await("❯ 1. No"), question, "2. Yes, enable")
			s.Until("the showing is saved", func() bool { return strings.Contains(r.read(consentFile), "shown_at") })
			if keys, moves := strings.CutPrefix(tc.keys, terminal.Down); moves {
				s.pressUntil(terminal.Down, func(screen string) bool { return strings.Contains(screen, "❯ 2. Yes") })
				tc.keys = keys
			}
			s.pressUntil(tc.keys, func(screen string) bool { return !strings.Contains(screen, "2. Yes, enable") })
			s.Await(tc.says)
			s.quit()
			wantContains(t, r.read(consentFile), tc.stored)
			r.wantNoQuestion(claude)
		})
	}
}

// pressUntil repeats a key, since a dialog that has just opened drops it.
func (s session) pressUntil(key string, done func(screen string) bool) {
	s.rig.t.Helper()
	var pressedAt time.Time
	s.Until("the key has had its effect", func() bool {
		if done(s.Screen()) {
			return true
		}
		if time.Since(pressedAt) > 10*time.Second {
			s.Press(key)
			pressedAt = time.Now()
		}
		return false
	})
}

func TestConsentListInCodex(t *testing.T) {
	r := newRig(t)
	r.install(codex)
	s := r.open(codex)
	wantContains(t, s.play(), question, "1. Yes, enable", "2. No")
	requests := r.model.count()
	s.say("telemetry yes")
	s.Await("Telemetry: enabled.")
	if r.model.count() != requests {
		t.Error("the answer went to the model")
	}
	s.quit()
	wantContains(t, r.read(consentFile), `"consent": "granted"`)
	r.wantNoQuestion(codex)
	wantContains(t, r.run(program(), "telemetry", "report", "--json"), `"hosts":{"codex":1}`)
}

func TestNoConsentQuestionWithoutAPerson(t *testing.T) {
	each(t, []client{claude, codex}, func(t *testing.T, r *rig, c client) {
		wantLacks(t, r.headless(c)+r.model.heard(), question)
		r.env = append(r.env, "CI=true")
		r.wantNoQuestion(c)
		// The hooks did run both times.
		if sessions := r.read(".orchestrator/metrics/sessions.jsonl"); strings.Count(sessions, "\n") != 2 || r.read(consentFile) != "" {
			t.Errorf("sessions: %s\nsaved: %s", sessions, r.read(consentFile))
		}
	})
}
