package ui

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

// ExitError sets the exit status, which is otherwise 1 for any error.
// Without an Err nothing is printed: the command has said what there was to say.
type ExitError struct {
	Status int
	Err    error
}

func (e *ExitError) Error() string {
	if e.Err == nil {
		return fmt.Sprintf("exit status %d", e.Status)
	}
	return e.Err.Error()
}

func (e *ExitError) Unwrap() error { return e.Err }

// Exit reports how a command ended, and returns the exit status.
func (a *App) Exit(err error) int {
	if err == nil {
		return 0
	}
	exit, ok := errors.AsType[*ExitError](err)
	if !ok {
		exit = &ExitError{Status: 1, Err: err}
	}
	if exit.Err != nil {
		a.Warn(exit.Err)
	}
	return exit.Status
}

// Warn is the one way that a problem is printed: what is wrong, then what to type.
func (a *App) Warn(err error) {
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
