package host

import (
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
)

// PowerShellQuotes all close a single-quoted string there.
const PowerShellQuotes = "'‘’‚‛"

// Call returns how the shell in which the host runs its hooks on the system goos calls program.
func (h *Host) Call(program, goos string) string {
	if h.Quote != nil {
		return h.Quote(program, goos)
	}
	return ShellCall(program, goos)
}

// ShellCall is Call for PowerShell on Windows, and for a POSIX shell elsewhere.
func ShellCall(program, goos string) string {
	if goos != "windows" {
		return self.ShellWord(program)
	}
	for _, quote := range PowerShellQuotes {
		program = strings.ReplaceAll(program, string(quote), string(quote)+string(quote))
	}
	return "& '" + program + "'" // without the operator, PowerShell prints the path
}

// HookArguments is what follows the program in the command of a hook.
func (h *Host) HookArguments() string { return " hook " + h.Name }
