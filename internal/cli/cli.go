// Package cli dispatches a command line: to the hook, or to the package of its command group.
package cli

import (
	"context"
	"os"
	"time"

	_ "github.com/charmbracelet/huh" // so that its init functions have run before ours

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/earlyinit"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

func init() { earlyinit.Restore() }

// System returns the running process.
func System() ui.Process {
	dir, _ := os.Getwd() // a folder that was deleted is in no project
	return ui.Process{Args: os.Args, In: os.Stdin, Out: os.Stdout, Err: os.Stderr, Getenv: os.Getenv, Now: time.Now, Dir: dir}
}

// Run runs the command in p.Args, and returns the exit status.
func Run(p ui.Process) int {
	var badClock error
	p.Now, badClock = project.Clock(p.Now, p.Getenv)
	if isHookCall(p.Args[1:]) {
		runHook(p, p.Args[2:]) // before cobra, which a hook has no time or use for
		return 0
	}
	a := &ui.App{Process: p, Screen: term.ScreenOf(p.Out, p.Getenv)}
	a.Env = project.NewEnv("", p.Dir, self.Path(p.Args[0]), p.Now(), p.Getenv)
	all.KeepOwnFolders(a.Env)
	if badClock != nil {
		return a.Exit(badClock)
	}
	return a.Exit(rootCommand(a).ExecuteContext(context.Background()))
}
