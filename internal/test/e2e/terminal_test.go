package e2e

import (
	"github.com/sessionorchestrator/session-orchestrator/internal/test/e2e/terminal"
)

// terminal runs the program on a pseudo-terminal that s.env may describe further.
func (s *sandbox) terminal(options terminal.Options, args ...string) *terminal.Terminal {
	s.t.Helper()
	needsUnix(s.t, "a pseudo-terminal")
	cmd := s.command("session-orchestrator", args...)
	cmd.Env = append([]string{"TERM=xterm-256color", "LANG=C.UTF-8"}, cmd.Env...)
	return terminal.Start(s.t, cmd, options)
}
