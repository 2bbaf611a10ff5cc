package install

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Registration is a file from which a host runs our hooks.
type Registration struct {
	host.File
	Hooks []Hook
}

// Hook is one entry that calls us.
type Hook struct {
	host.Entry
	// Program is a path, or a bare name to find on PATH. It is empty where only running
	// the command would tell, as in a plugin. In a project's file it is untrusted text.
	Program string
	Command string
	// Wraps is true if the command does more than call us. It is then the person's own, and install leaves it alone.
	Wraps bool
}

// Registrations returns those of a host's files that have our hooks.
func Registrations(env *project.Env, h *host.Host, files []host.File) (found []Registration) {
	for _, file := range files {
		// A home folder that is kept in git is a project too, with the same file.
		if hooks := hooksIn(env, h, file); len(hooks) > 0 && (file.Scope != host.InProject || !sameFile(file.Path, h.UserFile(env))) {
			found = append(found, Registration{file, hooks})
		}
	}
	return found
}

func hooksIn(env *project.Env, h *host.Host, file host.File) (hooks []Hook) {
	for entry, command := range h.Commands(file.Root) {
		hook := Hook{Entry: entry, Command: command}
		if last := len(hooks) - 1; last >= 0 && command == hooks[last].Command { // as at most events
			hook.Program, hook.Wraps = hooks[last].Program, hooks[last].Wraps
		} else if program, ok := (aliases{env.Program}).run(command, h.HookArguments()); ok && file.Scope != host.InPlugin {
			hook.Program = filepath.FromSlash(expandHome(program, command, env.Dirs.Home))
		} else if hook.Wraps = wraps(command, h.HookArguments()); !hook.Wraps && (file.Scope != host.InPlugin || !strings.Contains(command, host.Launcher)) {
			continue
		}
		hooks = append(hooks, hook)
	}
	return hooks
}

// enabledPlugin names our plugin if it is on everywhere, and not just in this project.
func (in *Installer) enabledPlugin(h *host.Host) (id string) {
	everywhere := *in.env
	everywhere.Project = func() (project.Project, bool) { return project.Project{}, false }
	for _, registration := range Registrations(in.env, h, h.Settings(&everywhere).Files) {
		id = registration.Plugin
	}
	return id
}

// expandHome returns the path that the shell will make of program, or "" if that takes a shell.
func expandHome(program, command, home string) string {
	if strings.HasPrefix(command, "'") || strings.HasPrefix(command, "& '") {
		return program
	}
	for _, name := range [...]string{"~/", "$HOME/", "${HOME}/"} {
		if rest, ok := strings.CutPrefix(program, name); ok && !strings.Contains(rest, "$") {
			return project.Under(home, rest)
		}
	}
	if strings.Contains(program, "$") {
		return ""
	}
	return program
}

// leadsHere reports whether a command that the person wrote reaches this program, as by ~, a variable, PATH or a link.
func (in *Installer) leadsHere(program, command string) bool {
	if !strings.HasPrefix(command, "'") {
		program = os.Expand(program, in.env.Getenv)
	}
	path, err := exec.LookPath(cmp.Or(expandHome(program, command, in.env.Dirs.Home), program))
	return err == nil && filepath.IsAbs(path) && sameFile(path, in.env.Program)
}

func sameFile(a, b string) bool {
	a, errA := filepath.EvalSymlinks(a)
	b, errB := filepath.EvalSymlinks(b)
	return errA == nil && errB == nil && a == b
}

// Repeated returns a hook of the person's own making that calls us at an event where another does too.
func Repeated(hooks []Hook) (Hook, bool) {
	for i, hook := range slices.Backward(hooks) {
		beside := func(other Hook) bool { return other.Event == hook.Event }
		if hook.Wraps && (slices.ContainsFunc(hooks[:i], beside) || slices.ContainsFunc(hooks[i+1:], beside)) {
			return hook, true
		}
	}
	return Hook{}, false
}
