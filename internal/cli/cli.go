// Package cli holds the commands for people and scripts.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	_ "github.com/charmbracelet/huh" // so that its init functions have run before ours

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/earlyinit"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

func init() { earlyinit.Restore() }

// Process is the program's connection to the system.
type Process struct {
	Args     []string
	In       io.Reader
	Out, Err io.Writer
	Getenv   func(string) string
	Now      func() time.Time
	Dir      string
}

// System returns the running process.
func System() Process {
	dir, _ := os.Getwd() // a folder that was deleted is in no project
	return Process{Args: os.Args, In: os.Stdin, Out: os.Stdout, Err: os.Stderr, Getenv: os.Getenv, Now: time.Now, Dir: dir}
}

// app is what every command is given.
type app struct {
	Process
	env    *project.Env
	screen term.Screen
}

// Run runs the command in p.Args, and returns the exit status.
func Run(p Process) int {
	var badClock error
	p.Now, badClock = project.Clock(p.Now, p.Getenv)
	if isHookCall(p.Args[1:]) {
		runHook(p, p.Args[2:]) // before cobra, which a hook has no time or use for
		return 0
	}
	a := &app{Process: p, screen: term.ScreenOf(p.Out, p.Getenv)}
	a.env = project.NewEnv("", p.Dir, self.Path(p.Args[0]), p.Now(), p.Getenv)
	if badClock != nil {
		return a.exit(badClock)
	}
	return a.exit(a.rootCommand().ExecuteContext(context.Background()))
}

// exitError sets the exit status, which is otherwise 1 for any error.
// Without an err nothing is printed: the command has said what there was to say.
type exitError struct {
	status int
	err    error
}

func (e *exitError) Error() string {
	if e.err == nil {
		return fmt.Sprintf("exit status %d", e.status)
	}
	return e.err.Error()
}

func (e *exitError) Unwrap() error { return e.err }

func (a *app) exit(err error) int {
	if err == nil {
		return 0
	}
	exit, ok := errors.AsType[*exitError](err)
	if !ok {
		exit = &exitError{1, err}
	}
	if exit.err != nil {
		a.warn(exit.err)
	}
	return exit.status
}

// warn is the one way that a problem is printed: what is wrong, then what to type.
func (a *app) warn(err error) {
	text := err.Error()
	if problem, ok := errors.AsType[*term.Problem](err); ok && problem.Next != "" {
		if what, ok := strings.CutSuffix(text, "; "+problem.Next); ok {
			text = what + "\n" + problem.Next
		}
	}
	prefix := self.Name + ": "
	for line := range strings.SplitSeq(text, "\n") {
		fmt.Fprintln(a.Err, prefix+term.Scrub(line))
		prefix = "  "
	}
}
