package install

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
)

// CheckProgram refuses a program that "go run" built, since hooks would outlive it.
func CheckProgram(program string) error {
	folder := filepath.Dir(program)
	temporary := filepath.Base(folder) == "exe" && strings.Contains(folder, "go-build")
	cached := strings.HasSuffix(folder, "-d") && len(filepath.Base(folder)) == 66 // a SHA-256 in hex
	if temporary || cached {
		return &term.Problem{
			What: "go run keeps this program only for a while, so hooks cannot point at it",
			Next: "run: go install ./cmd/" + self.Name + ", then: " + self.Name + " install",
		}
	}
	return nil
}

// aliases are the paths, whatever their names, that are known to be this program.
type aliases []string

// run returns our program if command is a call of it with these arguments, and nothing more.
func (a aliases) run(command, arguments string) (program string, ok bool) {
	call, ok := strings.CutSuffix(strings.TrimSuffix(strings.TrimSpace(command), host.AlwaysSucceeds), arguments)
	if !ok {
		return "", false
	}
	if program, ok = oneWord(strings.TrimSpace(call)); !ok || program == "" {
		return "", false
	}
	name := strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:])
	return program, strings.TrimSuffix(name, ".exe") == self.Name || slices.ContainsFunc(a, func(alias string) bool {
		return filepath.ToSlash(alias) == filepath.ToSlash(program)
	})
}

// wraps reports whether a command that the user wrote calls our hook among other things.
func wraps(command, arguments string) bool {
	before, _, found := strings.Cut(command, arguments)
	return found && strings.HasSuffix(strings.TrimSuffix(strings.TrimRight(before, `'" `), ".exe"), self.Name)
}

// oneWord undoes the quoting of a single shell word. Variables stay as they are written.
func oneWord(text string) (string, bool) {
	if quoted, ok := strings.CutPrefix(text, "& "); ok {
		return powerShellWord(quoted)
	}
	var word strings.Builder
	for text != "" {
		part, rest, ok := text[:1], text[1:], true
		switch {
		case part == "'" || part == `"`:
			part, rest, ok = strings.Cut(rest, part)
		case part == `\` && rest != "":
			part, rest = rest[:1], rest[1:]
		case strings.ContainsAny(part, " \t\n;&|<>()`"):
			ok = false
		}
		if !ok {
			return "", false
		}
		word.WriteString(part)
		text = rest
	}
	return word.String(), true
}

func powerShellWord(text string) (string, bool) {
	if len(text) < 2 || text[0] != text[len(text)-1] || text[0] != '\'' && text[0] != '"' {
		return "", false
	}
	word := text[1 : len(text)-1]
	for _, quote := range host.PowerShellQuotes {
		twice := string(quote) + string(quote)
		if strings.ContainsRune(strings.ReplaceAll(word, twice, ""), quote) {
			return "", false
		}
		word = strings.ReplaceAll(word, twice, string(quote))
	}
	return word, true
}
