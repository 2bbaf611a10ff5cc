// Package ui is what every command is given: the process, its output, forms and exit statuses.
package ui

import (
	"context"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/phases"
)

// Process is the program's connection to the system.
type Process struct {
	Args     []string
	In       io.Reader
	Out, Err io.Writer
	Getenv   func(string) string
	Now      func() time.Time
	Dir      string
}

// App is one run of a command.
type App struct {
	Process
	Env    *project.Env
	Screen term.Screen
}

// RunPhases runs the named phases, or all, for a person in the working folder.
func (a *App) RunPhases(ctx context.Context, only ...string) phases.Report {
	options := phases.Options{Getenv: a.Getenv, Now: a.Env.Now, Program: a.Env.Program, Only: only}
	event := phases.Event{Dir: a.Dir}
	if found, ok := a.Env.Project(); ok && a.Env.Began != "" {
		event.Dir = found.Root
	}
	return phases.Run(ctx, event, options)
}

// FollowSession is a PersistentPreRun: run by an agent that has wandered off, the commands keep to its session's project.
func (a *App) FollowSession(*cobra.Command, []string) { all.FollowSurrounding(a.Env) }
