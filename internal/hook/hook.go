// Package hook answers one call from a host. Whatever goes wrong, it
// prints at most one JSON object, and does not hold the session up.
package hook

import (
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/session"
	"github.com/sessionorchestrator/session-orchestrator/internal/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/term"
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
	// named returns the project's files that the tool call names, as slash-separated paths.
	named func() []string
}

// Run answers the event that a known host sends on p.In.
func Run(hostName string, p Process) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("stopped by a bug (%v)", cause)
		}
	}()
	payload, err := readPayload(p.In)
	if err != nil {
		return err
	}
	event := host.Parse(hostName, payload, p.Dir, p.Getenv)
	env := project.NewEnv(string(event.Host), event.Dir, p.Program, p.Now, p.Getenv)
	c := &call{Event: event, env: env, sessions: session.In(env.Dirs), stderr: p.Err}
	c.named = sync.OnceValue(func() []string { return c.inProject(c.Tool.Files().Named) })

	if output := host.Encode(event, c.take(stepsFor(event.Kind), deadlineFor(event.Kind))); output != "" {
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

// take runs the steps until one refuses the event or the time is up, and joins their replies.
func (c *call) take(steps []step, limit time.Duration) host.Reply {
	replies := make(chan host.Reply, len(steps))
	go func() {
		for _, s := range steps {
			reply := s.attempt(c)
			if replies <- reply; reply.Refusal != "" {
				return
			}
		}
	}()
	deadline := time.NewTimer(limit)
	defer deadline.Stop()
	var all host.Reply
	for _, s := range steps {
		select {
		case reply := <-replies:
			if all = join(all, reply); all.Refusal != "" {
				return all
			}
		case <-deadline.C:
			return join(all, s.failure(fmt.Errorf("left out, since it took over %v", limit)))
		}
	}
	return all
}

func (s step) attempt(c *call) (reply host.Reply) {
	defer func() {
		if cause := recover(); cause != nil {
			reply = s.failure(fmt.Errorf("stopped by a bug (%v)", cause))
		}
	}()
	reply, err := s.run(c)
	// A file that cannot be used would be named at every tool call. The start phases name it once.
	if _, isFile := errors.AsType[*store.FileError](err); err == nil || isFile || errors.Is(err, session.ErrNowhere) {
		return reply
	}
	return join(reply, s.failure(err))
}

func (s step) failure(err error) host.Reply {
	return host.Reply{Message: term.Cut(term.Scrub(fmt.Sprintf("⚠ session-orchestrator, %s: %v", s.name, err)), 240)}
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
