// Package profile finds shell start-up files that print. Hosts run a hook through a shell,
// and a greeting before our JSON makes them drop it.
package profile

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/probe"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

const id = "shell-prints"

// Read looks through the start-up files for a line that always prints. It runs nothing.
func Read(env *project.Env) []finding.Finding {
	var findings []finding.Finding
	var seen []string
	look := func(severity finding.Severity, when string, paths ...string) {
		for _, path := range paths {
			if !filepath.IsAbs(path) || slices.Contains(seen, path) {
				continue
			}
			seen = append(seen, path)
			text, _ := store.ReadText(path, store.MaxConfig) // what we cannot read, the shell cannot either
			if line, command := firstPrint(text); line > 0 {
				findings = append(findings, finding.Finding{
					ID: id, Severity: severity,
					Text: fmt.Sprintf("%s:%d prints into hook output with `%s`%s", path, line, command, when),
					Fix:  "add >&2 to that command, or run it only in an interactive shell",
				})
			}
		}
	}
	always, login := startupFiles(env)
	look(finding.Warning, "", always...)
	look(finding.Advice, ", where a host uses a login shell", login...)
	return findings
}

// startupFiles lists what a shell that is not interactive may read, and what a login shell adds.
func startupFiles(env *project.Env) (always, login []string) {
	home := env.Dirs.Home
	// Bash reads .bashrc for a command too when its input is a socket, as Node's pipes are.
	always = []string{os.Expand(env.Getenv("BASH_ENV"), env.Getenv), project.Under(home, ".bashrc")}
	switch filepath.Base(env.Getenv("SHELL")) {
	case ".": // unset, so it may be either
		always = append(always, project.Under(home, ".zshenv"))
	case "zsh":
		folder := cmp.Or(env.Getenv("ZDOTDIR"), home)
		return append(always, project.Under(folder, ".zshenv")), []string{project.Under(folder, ".zprofile")}
	case "fish":
		return append(always, project.Under(env.Dirs.ConfigHome, "fish", "config.fish")), nil
	}
	return always, []string{project.Under(home, ".bash_profile"), project.Under(home, ".profile")}
}

// Try gives the user's shell an empty command, as a host would give it a hook, and reports
// any output. That finds what Read cannot, such as a sourced file. It starts no login shell.
func Try(ctx context.Context, env *project.Env) []finding.Finding {
	shells := []string{env.Getenv("SHELL")}
	if env.Getenv("BASH_ENV") != "" && filepath.Base(shells[0]) != "bash" {
		shells = append(shells, probe.Find(env, "bash"))
	}
	for _, shell := range shells {
		if !slices.Contains([]string{"bash", "zsh", "fish"}, filepath.Base(shell)) || !filepath.IsAbs(shell) {
			continue // the others read nothing before a command
		}
		output, _ := probe.Run(ctx, env, probe.Limit, shell, "-c", ":") // what it printed counts, however it ended
		if stray, _, _ := strings.Cut(strings.TrimSpace(output.Stdout), "\n"); stray != "" {
			return []finding.Finding{{
				ID: id, Severity: finding.Warning,
				Text: fmt.Sprintf("a start-up file of %s prints %q into hook output", filepath.Base(shell), term.Cut(stray, 40)),
				Fix:  "add >&2 to the command that prints it, or run that only in an interactive shell",
			}}
		}
	}
	return nil
}
