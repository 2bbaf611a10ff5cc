// Package export sends the queued records to the owner's endpoint, as OTLP/HTTP logs.
package export

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/yesno"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/telemetry/consent"
	"github.com/sessionorchestrator/session-orchestrator/internal/telemetry/outbox"
	"github.com/sessionorchestrator/session-orchestrator/telemetry"
)

const (
	// BackgroundLimit is how long the child that Start leaves behind may send.
	BackgroundLimit = 4 * time.Second
	// BackgroundCommand is the telemetry command that the child runs, with the host and the folder.
	BackgroundCommand = "send-queued"

	maxBatch = 50
)

// Debugging reports whether payloads are to be printed in place of being sent.
func Debugging(env *project.Env) bool { return yesno.Set(env.Getenv("SO_TELEMETRY_DEBUG")) }

// Start leaves the queue to a detached child, unless there is nothing to send or nowhere to
// send it, a pause holds or a sender is at work. When debugging it prints the payloads to debug.
func Start(env *project.Env, debug io.Writer) error {
	standing := consent.Check(env)
	if queue, err := outbox.ReadQueue(env.Dirs, standing); !standing.Send || len(queue.Entries) == 0 {
		return err
	}
	if Debugging(env) {
		_, err := Print(env, debug)
		return err
	}
	to, _ := consent.DestinationOf(env) // status names a bad endpoint
	if to.URL == nil || standing.Meddling.Held != "" || PauseFor(env.Dirs, to).Holds(env.Now) {
		return nil
	}
	unlock, err := lockSender(env.Dirs, 0)
	if err != nil {
		return err
	}
	unlock()
	var unset []string
	if standing.Meddling.Ignores(consent.EndpointVariable) {
		unset = []string{consent.EndpointVariable + "="}
	}
	return process.DetachWith(unset, env.Program, "telemetry", BackgroundCommand, "--", env.Host, cmp.Or(env.Began, env.Dir))
}

// lockSender's file lies outside the records' folder, which a refusal deletes.
func lockSender(dirs project.Dirs, wait time.Duration) (unlock func(), err error) {
	return store.Lock(project.Under(dirs.State, "telemetry-sender.lock"), store.Private, wait)
}

// NextBatch returns the records of the next request.
func NextBatch(queue outbox.Queue) []telemetry.Record {
	return outbox.Records(queue.Entries[:min(len(queue.Entries), maxBatch)])
}

// Print writes each payload that a flush would send on a line, and counts their records. They stay queued.
func Print(env *project.Env, out io.Writer) (int, error) {
	queue, err := outbox.ReadQueue(env.Dirs, consent.Check(env))
	count := len(queue.Entries)
	for err == nil && len(queue.Entries) > 0 {
		batch := NextBatch(queue)
		queue.Entries = queue.Entries[len(batch):]
		var payload []byte
		if payload, err = telemetry.Payload(batch); err == nil {
			_, err = fmt.Fprintf(out, "%s\n", payload)
		}
	}
	return count, err
}

// Outcome is what a flush did.
type Outcome struct {
	Sent int `json:"sent"`
	// Dropped counts the records that the server rejected, and the void lines.
	Dropped int `json:"dropped"`
	Queued  int `json:"queued"`
	// Printed counts the records that debugging kept back.
	Printed int `json:"printed,omitempty"`
	// Reason says why not all were sent, or passes on the server's warning.
	Reason string `json:"reason"`
	// Failed is true when the endpoint did not take all that it was given, or asked for a pause.
	Failed bool `json:"failed"`
}

// Flush sends until the queue is empty, a request fails or ctx ends. A flush that a person
// asked for waits its turn, and keeps only a pause that the server asked for.
func Flush(ctx context.Context, env *project.Env, byHand bool) (Outcome, error) {
	s := &sender{env: env, byHand: byHand, ceiling: maxBatch}
	var wait time.Duration
	if byHand {
		wait = 2 * BackgroundLimit
	}
	for {
		// Looking again after the unlock finds a record whose own sender saw us at work and left.
		if batch, err := s.next(consent.Check(s.fresh())); len(batch) == 0 && s.void == 0 {
			return s.Outcome, err
		}
		unlock, err := lockSender(env.Dirs, wait)
		if err != nil {
			return s.Outcome, err
		}
		err = s.drain(ctx)
		if unlock(); err != nil || s.stopped {
			return s.Outcome, err
		}
	}
}
