package e2e

import (
	"testing"

	"github.com/sessionorchestrator/session-orchestrator/internal/test/e2e/terminal"
)

func TestConsentOnATerminal(t *testing.T) {
	const (
		plain = "TERM=dumb"
		none  = "no answer was saved"
	)
	for name, tc := range map[string]struct{ variable, keys, want, says string }{
		"no":                 {keys: terminal.Down + terminal.Enter, want: "denied", says: "Telemetry: disabled."},
		"yes":                {keys: terminal.Down + terminal.Down + terminal.Enter, want: "granted", says: "Telemetry: enabled."},
		"Enter alone":        {keys: terminal.Enter + terminal.Enter + terminal.CtrlC, says: none},
		"Esc":                {keys: terminal.Escape, says: none},
		"Ctrl-C on the yes":  {keys: terminal.Down + terminal.Down + terminal.CtrlC, says: none},
		"end of input":       {keys: terminal.CtrlD, says: none},
		"plain yes":          {variable: plain, keys: "\nmaybe\n1\n", want: "granted", says: "Telemetry: enabled."},
		"plain end of input": {variable: plain, keys: "\n" + terminal.CtrlD, says: none},
	} {
		t.Run(name, func(t *testing.T) {
			s := consentSandbox(t)
			if tc.variable != "" {
				s.env = append(s.env, tc.variable)
			}
			screen := s.terminal(terminal.Options{Silent: true}, "start")
			wantContains(t, screen.Await("Yes, enable"), consentTitle, "Never collected")
			screen.Press(tc.keys)
			if status := screen.Wait(); status != 0 || s.consentStored() != tc.want {
				t.Errorf("exit status %d, stored %q", status, s.consentStored())
			}
			wantContains(t, screen.Screen(), tc.says)

			s.env = append(s.env, "SO_NOW=2100-01-01")
			again := s.terminal(terminal.Options{}, "start")
			again.Wait()
			wantLacks(t, again.Raw()+s.consentStart("claude", "s1").Raw, consentTitle)
		})
	}
}

func TestConsentAskChangesAnAnswer(t *testing.T) {
	s := newSandbox(t)
	s.run("telemetry", "enable")
	screen := s.terminal(terminal.Options{Columns: 40, Rows: 10}, "telemetry", "ask")
	screen.Await("Yes, enable")
	screen.Press(terminal.Down + terminal.Enter)
	if status := screen.Wait(); status != 0 || s.consentStored() != "denied" {
		t.Errorf("exit status %d, stored %q", status, s.consentStored())
	}
}

func TestConsentIsAskedByInstall(t *testing.T) {
	s := newSandbox(t)
	dry := s.terminal(terminal.Options{}, "install", "claude", "--dry-run")
	dry.Wait()
	wantLacks(t, dry.Raw(), consentTitle)
	screen := s.terminal(terminal.Options{}, "install", "claude")
	screen.Await("Yes, enable")
	screen.Press(terminal.Down + terminal.Enter)
	if status := screen.Wait(); status != 0 || s.consentStored() != "denied" {
		t.Errorf("exit status %d, stored %q", status, s.consentStored())
	}
}

func TestConsentNeedsAPersonAtTheTerminal(t *testing.T) {
	s := newSandbox(t)
	for _, args := range [][]string{{"start", "--json"}, {"demo"}} {
		screen := s.terminal(terminal.Options{}, args...)
		screen.Wait()
		wantLacks(t, screen.Raw(), consentTitle)
	}
	for _, args := range [][]string{{"start"}, {"telemetry", "ask"}} {
		piped := s.command("session-orchestrator", args...)
		_, err := piped.StdinPipe() // held open
		must(t, err)
		output, _ := piped.CombinedOutput() // ask refuses
		wantLacks(t, string(output), consentTitle)

		inCI := *s
		inCI.env = append([]string{"CI=true"}, s.env...)
		screen := inCI.terminal(terminal.Options{}, args...)
		screen.Wait()
		wantLacks(t, screen.Raw(), consentTitle)
	}
	if saved := s.read(consentFile); saved != "" {
		t.Errorf("saved %s", saved)
	}
}
