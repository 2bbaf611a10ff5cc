// Package hook answers one call from a host. Whatever goes wrong, it
// prints at most one JSON object, and does not hold the session up.
package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/guard"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/session"
)

// Process is what a hook is given besides its payload.
type Process struct {
	In       io.Reader
	Out, Err io.Writer
	Getenv   func(string) string
	Now      time.Time
	Dir      string
	Program  string
}

// call is one event on its way through the steps.
type call struct {
	host.Event
	env      *project.Env
	sessions session.Store
	stderr   io.Writer
	// state is the session as the first step left it: at an end, the one that this call
	// closed. Its StartedAt is zero when we saw no start, or another call saw the end.
	state session.State
	// files returns the paths in the tool call, whose input may be a whole file or patch.
	files func() host.Files
	// aside gives the reply of the step that was set aside, if one was.
	aside chan host.Reply
}

// Run answers the event on p.In, for the hook that is registered with a host.
func Run(registered *host.Host, p Process) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("stopped by a bug (%v)", cause)
		}
	}()
	payload, err := readPayload(p.In)
	if err != nil {
		return err
	}
	event := all.Parse(registered, payload, p.Dir, p.Getenv)
	env := project.NewEnv(event.Host.Name, event.Dir, p.Program, p.Now, p.Getenv)
	all.KeepOwnFoldersInSession(env)
	if event.Kind == host.Start { // at any other event the first step does, with the state that it reads
		all.FollowStart(env, event.Host, event.SessionID, event.Source)
	}
	c := &call{Event: event, env: env, sessions: session.In(env.Dirs), stderr: p.Err, files: sync.OnceValue(event.Tool.Files)}

	reply := c.carry(c.take(stepsFor(event.Kind), deadlineFor(event.Kind)))
	if output := c.Host.Answer(c.Event, reply); output != "" {
		_, err = io.WriteString(p.Out, output)
	}
	return err
}

// deadlineFor is a last resort: phases and locks have shorter limits of their own.
func deadlineFor(kind host.Kind) time.Duration {
	if kind == host.Start {
		return 20 * time.Second
	}
	return 8 * time.Second
}

// take runs the steps, each for at most limit, until one refuses the event, and joins their replies.
func (c *call) take(steps []step, limit time.Duration) host.Reply {
	jobs := make([]guard.Job[host.Reply], len(steps))
	for i, s := range steps {
		jobs[i] = guard.Job[host.Reply]{Limit: limit, Run: func(context.Context) (host.Reply, error) { return s.run(c) }}
	}
	refuses := func(o guard.Outcome[host.Reply]) bool { return o.Value.Refusal != "" }
	var joined host.Reply
	for i, outcome := range guard.Run(context.Background(), jobs, refuses) {
		if worthSaying(outcome.Err) {
			joined = join(joined, host.Reply{Message: failureLine(steps[i].name, outcome.Err)})
		}
		joined = join(joined, outcome.Value)
	}
	if c.aside != nil {
		joined = join(<-c.aside, joined)
	}
	return joined
}

func failureLine(step string, err error) string {
	return term.Cut(term.Scrub(fmt.Sprintf("⚠ session-orchestrator, %s: %v", step, err)), 240)
}

// worthSaying is false for a file that cannot be used, which would be named
// at every tool call. The start phases name it once.
func worthSaying(err error) bool {
	_, isFile := errors.AsType[*store.FileError](err)
	return err != nil && !isFile && !errors.Is(err, session.ErrNowhere)
}

func join(first, second host.Reply) host.Reply {
	both := func(a, between, b string) string {
		if a == "" || b == "" {
			return a + b
		}
		return a + between + b
	}
	return host.Reply{
		Message: both(first.Message, "\n", second.Message),
		Context: both(first.Context, "\n\n", second.Context),
		Refusal: second.Refusal,
	}
}
