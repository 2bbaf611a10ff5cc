package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/telemetry/consent"
	"github.com/sessionorchestrator/session-orchestrator/internal/telemetry/outbox"
	"github.com/sessionorchestrator/session-orchestrator/telemetry"
)

// sender is one flush. It holds the consent lock between requests and never during one, so
// that a refusal does not wait for a server, and it reads everything again before each.
type sender struct {
	Outcome
	env    *project.Env
	byHand bool

	to consent.Destination
	// size is the next request's, and ceiling the most that the server has not found too large.
	size, ceiling int
	// void counts the lines of the queue that are to be dropped unsent.
	void int
	// stopped is set by a failure that calls for a pause.
	stopped bool
}

// fresh forgets what was read of owner.yaml and the Session Config.
func (s *sender) fresh() *project.Env {
	began := s.env.Began
	s.env = s.env.At(s.env.Dir)
	s.env.Follow(began)
	return s.env
}

func (s *sender) drain(ctx context.Context) error {
	for !s.stopped {
		var batch []outbox.Entry
		err := consent.Locked(s.fresh(), func(standing *consent.Standing) (err error) {
			if batch, err = s.next(standing); err == nil && len(batch) == 0 && s.void > 0 {
				err = s.remove(standing, nil)
			}
			return err
		})
		if err != nil || len(batch) == 0 {
			return err
		}
		payload, err := telemetry.Payload(outbox.Records(batch))
		if err != nil {
			return err
		}
		answer := post(ctx, s.to, payload, s.env.Now)
		if err := consent.Locked(s.env, func(standing *consent.Standing) error { return s.settle(standing, batch, answer) }); err != nil {
			return err
		}
	}
	return nil
}

// next is the one gate of every request. It returns nothing when nothing is to be sent.
func (s *sender) next(standing *consent.Standing) ([]outbox.Entry, error) {
	queue, err := outbox.ReadQueue(s.env.Dirs, standing)
	s.Queued, s.void = len(queue.Entries), 0
	if !standing.Send {
		s.Reason = standing.Reason
		return nil, nil
	}
	var badEndpoint error
	if s.to, badEndpoint = consent.DestinationOf(s.env); err != nil || badEndpoint != nil {
		return nil, errors.Join(err, badEndpoint)
	}
	switch pause := PauseFor(s.env.Dirs, s.to); {
	case s.to.URL == nil:
		s.Reason = "no endpoint is set, so records stay on this machine"
	case standing.Meddling.Held != "":
		s.Reason = standing.Meddling.Held
	case s.Queued > 0 && pause.Holds(s.env.Now) && (pause.Requested || !s.byHand):
		s.Failed, s.Reason = true, fmt.Sprintf("the server asked for a pause, which ends in %s (%s)", term.Age(pause.Until.Sub(s.env.Now)), term.Scrub(pause.Cause))
	default:
		s.void, s.size = queue.Void, min(cmp.Or(s.size, max(0, pause.Size), maxBatch), maxBatch)
		return queue.Entries[:min(s.Queued, s.size)], nil
	}
	return nil, nil
}

// settle acts on the answer to one request.
func (s *sender) settle(standing *consent.Standing, batch []outbox.Entry, answer response) error {
	switch answer.verdict {
	case delivered:
		rejected := min(answer.rejected, len(batch))
		s.Sent += len(batch) - rejected
		s.Dropped += rejected
		s.size = min(2*s.size, s.ceiling)
		standing.NoteFlush(s.env.Now)
	case tooLarge, malformed:
		if len(batch) > 1 {
			s.halve(len(batch), answer.verdict)
			return nil
		}
		s.Dropped++
	case refused:
		s.Dropped += len(batch)
		s.stopped = true
	case tryLater:
		batch = nil // so that it stays queued
		s.stopped = true
	}
	s.Failed = s.Failed || answer.verdict != delivered || answer.rejected > 0
	s.Reason = cmp.Or(answer.cause, s.Reason)
	return errors.Join(s.updatePause(standing, answer), s.remove(standing, batch))
}

// halve makes the next request smaller, and after a 413 all later ones too.
func (s *sender) halve(size int, why verdict) {
	s.size = size / 2
	if why == tooLarge {
		s.ceiling = s.size
	}
}

// updatePause starts or lengthens the pause after a failure, and otherwise ends it.
func (s *sender) updatePause(standing *consent.Standing, answer response) error {
	if !s.stopped {
		return store.Remove(pausePath(s.env.Dirs))
	}
	// A refusal that came during the request has deleted the folder, and it stays deleted.
	if queue, err := outbox.ReadQueue(s.env.Dirs, standing); len(queue.Entries) == 0 {
		return err
	}
	pause := PauseFor(s.env.Dirs, s.to).after(answer, s.to, s.env.Now)
	pause.Size = s.size
	return pause.save(s.env.Dirs)
}

// remove takes done out of the queue, and the void lines with them.
func (s *sender) remove(standing *consent.Standing, done []outbox.Entry) error {
	queue, err := outbox.ReadQueue(s.env.Dirs, standing)
	if err != nil {
		return err
	}
	if queue.Void > 0 {
		s.Dropped += queue.Void
		s.Reason = cmp.Or(s.Reason, "the queue had lines that were unreadable, or older than the yes")
	}
	err = queue.Remove(done)
	s.Queued = len(queue.Entries)
	return err
}
