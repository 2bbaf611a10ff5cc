package host

import (
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// PowerShellQuotes all close a single-quoted string there.
const PowerShellQuotes = "'‘’‚‛"

// Call returns how the shell in which the host runs its hooks on the system goos calls program.
func (h *Host) Call(program, goos string) string {
	if h.Quote != nil && goos != "windows" {
		return h.Quote(program)
	}
	return h.ModelCall(program, goos)
}

// ModelCall is Call for the shell in which the model runs its commands.
func (h *Host) ModelCall(program, goos string) string {
	switch {
	case goos != "windows":
		return self.ShellWord(program)
	case h.PowerShell: // without the operator, it prints the path
		return "& '" + aroundQuotes(program, func(quote string) string { return quote + quote }) + "'"
	}
	return callInEither(program)
}

// callInEither is read alike by PowerShell and Git Bash. The first takes a word
// for a command only if it starts outside quotes, and the second eats backslashes.
func callInEither(program string) string {
	program = strings.ReplaceAll(program, `\`, "/")
	drive, rest, _ := strings.Cut(program, "/")
	if self.ShellWord(program) == program || drive != "" && self.ShellWord(drive) != drive {
		return self.ShellWord(program)
	}
	if !strings.ContainsAny(rest, "$`!\"“”„") {
		return drive + `/"` + rest + `"` // which cmd.exe reads too
	}
	return drive + "/'" + aroundQuotes(rest, func(quote string) string { return `'"` + quote + `"'` }) + "'"
}

func aroundQuotes(text string, escape func(quote string) string) string {
	for _, quote := range PowerShellQuotes {
		text = strings.ReplaceAll(text, string(quote), escape(string(quote)))
	}
	return text
}

// CommandOf returns the command of a hook's entry as one line, also where it has its arguments apart.
func (h *Host) CommandOf(entry store.Value) string {
	command := entry.Get("command").Text()
	if !h.Hooks.Args {
		return command
	}
	args := entry.Get("args")
	if !args.IsArray() {
		return command
	}
	words := []string{self.ShellWord(command)}
	for _, arg := range args.Texts() {
		words = append(words, self.ShellWord(arg))
	}
	return strings.Join(words, " ")
}

// HookArguments is what follows the program in the command of a hook.
func (h *Host) HookArguments() string { return " hook " + h.Name }

// Unexpanded is a Quote for a host that expands $NAME in its settings, whatever the quotes.
func Unexpanded(program string) string {
	return strings.ReplaceAll(self.ShellWord(program), "$", "$''")
}

// AlwaysSucceeds ends a command with status 0, in a POSIX shell and in PowerShell, even if its program is missing.
const AlwaysSucceeds = "; exit 0"
