//go:build clients && linux

package clients

import (
	"slices"
	"syscall"
	"testing"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/test/e2e/terminal"
)

type statusRow struct {
	State string
	PID   int
}

func (r *rig) statusRows() []statusRow {
	r.t.Helper()
	var report struct{ Sessions []statusRow }
	must(r.t, json.Unmarshal([]byte(r.run(program(), "status", "--json")), &report))
	return report.Sessions
}

// inState is the condition that there is one session, and that it has this state.
func (s session) inState(state string) func() bool {
	return func() bool {
		rows := s.rig.statusRows()
		return len(rows) == 1 && rows[0].State == state
	}
}

func (s session) awaitState(state string) {
	s.rig.t.Helper()
	s.Until("the one session is "+state, s.inState(state))
}

func (s session) wantState(state string) {
	s.rig.t.Helper()
	if rows := s.rig.statusRows(); len(rows) != 1 || rows[0].State != state {
		s.rig.t.Fatalf("the sessions are %v; want one that is %s", rows, state)
	}
}

// stall leaves the client waiting for the model, after the turns given.
func (s session) stall(turns ...turn) {
	s.rig.t.Helper()
	asked := s.rig.model.count()
	s.say(s.rig.model.script(append(turns, turn{stall: true})...))
	s.Until("the model is asked", func() bool { return s.rig.model.count() > asked+len(turns) })
}

// askApproval has the model run a command that needs it, and returns the prompt once the dialog is open.
func (s session) askApproval(command string) string {
	s.rig.t.Helper()
	call, dialog := s.client.shell(command), "Do you want to proceed?"
	switch s.client.name {
	case gemini.name, opencode.name:
		dialog = "Allow once"
	case copilot.name:
		dialog = "Do you want to run"
	case qwen.name:
		dialog = "allow once"
	case codex.name:
		call.input, dialog = object{"cmd": command, "sandbox_permissions": "require_escalated", "justification": "May I?"}, "Would you like to run"
	}
	prompt := s.rig.model.script(call)
	s.say(prompt)
	s.Await(dialog)
	s.awaitState("approval")
	return prompt
}

// answer presses a key in a dialog, which drops those that come as it opens.
func (s session) answer(key, what string, taken func() bool) {
	s.rig.t.Helper()
	polls := 0
	s.Until(what, func() bool {
		if taken() {
			return true
		}
		if polls++; polls%50 == 10 {
			s.Press(key)
		}
		return false
	})
}

// followed are the clients whose status is tried. A short run leaves four out.
func followed() []client {
	if testing.Short() {
		return []client{claude, codex, gemini}
	}
	return everyClient()
}

func eachWithStatus(t *testing.T, test func(*testing.T, *rig, session)) {
	each(t, followed(), func(t *testing.T, r *rig, c client) {
		r.env = append(r.env, "DO_NOT_TRACK=1", `OPENCODE_PERMISSION={"bash":{"sh *":"ask","touch *":"ask"}}`)
		test(t, r, r.open(c))
	})
}

func TestStatusAfterPromptEscErrorAndQuit(t *testing.T) {
	eachWithStatus(t, func(t *testing.T, r *rig, s session) {
		s.stall()
		s.wantState("working")
		if s.client.name == copilot.name {
			// Its Esc Esc has a narrow window, which a busy machine misses. A second Ctrl-C would quit.
			s.Press("\x03")
			s.awaitState("idle")
		} else {
			s.answer(terminal.Escape, "the turn is cut short", s.inState("idle")) // OpenCode wants it twice
		}

		s.say(r.model.script(slices.Repeat([]turn{{status: 400}}, 30)...)) // Claude Code tries again, and other models
		s.Await("scripted failure")
		s.awaitState("error")

		s.play()
		s.awaitState("idle")
		s.quit()
		if rows := r.statusRows(); len(rows) > 0 {
			t.Errorf("after a quit the sessions are %v", rows)
		}
	})
}

func TestStatusAfterApprovalAndDenial(t *testing.T) {
	eachWithStatus(t, func(t *testing.T, r *rig, s session) {
		if s.client.name == pi.name {
			t.Skip("it never asks")
		}
		r.write("gate.sh", "echo yes >began; while [ ! -e release ]; do sleep 0.1; done\n")
		prompt := s.askApproval("sh gate.sh")
		s.answer(terminal.Enter, "the command runs", func() bool { return r.read("began") != "" })
		if s.client.name == codex.name || s.client.name == gemini.name {
			s.wantState("approval") // they give no sign until the command ends
		} else {
			s.awaitState("working")
		}
		r.write("release", "")
		s.Await(done(prompt))
		s.awaitState("idle")

		s.askApproval("touch denied")
		s.answer(terminal.Escape, "the denial shows", s.inState("idle"))
	})
}

func TestStatusAfterFailedToolAndKill(t *testing.T) {
	eachWithStatus(t, func(t *testing.T, r *rig, s session) {
		s.stall(s.client.shell("ls no-such-file"))
		s.wantState("working")
		must(t, syscall.Kill(r.statusRows()[0].PID, syscall.SIGKILL))
		s.Wait()
		if rows := r.statusRows(); len(rows) > 0 {
			t.Errorf("after a kill the sessions are %v", rows)
		}
	})
}

func TestStatusExecWithRealCodex(t *testing.T) {
	each(t, []client{codex}, func(t *testing.T, r *rig, c client) {
		r.env = append(r.env, "PATH="+r.run("sh", "-c", `printf %s "${0%/*}:$PATH"`, c.path()))
		wantContains(t, r.run(program(), "status", "exec", "--", r.model.script()), `"type":"turn.completed"`)
		wantContains(t, r.run(program(), "status", "get", "codex"), `"message":"completed"`, `"state":"idle"`)

		failed := r.command(program(), "status", "exec", "--", r.model.script(turn{status: 400}))
		if err := failed.Run(); failed.ProcessState.ExitCode() != 1 {
			t.Errorf("a failed run ended with %v; want exit status 1", err)
		}
		wantContains(t, r.run(program(), "status", "get", "codex"), `"active_sessions":1`, `"message":"exit 1"`, `"state":"error"`)
	})
}

func TestStatusWithACommandInTheBackground(t *testing.T) {
	each(t, []client{claude}, func(_ *testing.T, r *rig, c client) {
		r.env = append(r.env, "DO_NOT_TRACK=1")
		s := r.open(c, "--allowedTools", "Bash")
		s.play(turn{tool: "Bash", input: object{"command": "sleep 300", "run_in_background": true}})
		s.awaitState("idle")
		s.stall()
		s.wantState("working")
		s.Press(terminal.Escape)
		s.awaitState("idle")
	})
}

func TestStatusOfAHeadlessRun(t *testing.T) {
	each(t, followed(), func(t *testing.T, r *rig, c client) {
		r.headless(c, c.shell("sleep 1; "+program()+" status line"))
		wantContains(t, r.model.heard(), "1 working")
		if rows := r.statusRows(); len(rows) > 0 {
			t.Errorf("after the run the sessions are %v", rows)
		}
	})
}
