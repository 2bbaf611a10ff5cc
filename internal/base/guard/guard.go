// Package guard runs jobs so that one which panics or hangs costs only itself.
package guard

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// ErrTimedOut is the error of a job that was left behind. It may still be running.
var ErrTimedOut = errors.New("left out, since it took over")

// Job is one piece of work. Its context ends when it is left behind.
type Job[T any] struct {
	Limit time.Duration
	Run   func(context.Context) (T, error)
}

// Outcome is what became of a job.
type Outcome[T any] struct {
	Value T
	Err   error
	Took  time.Duration
}

// Run runs the jobs in order, and returns their outcomes. It stops after one for which last is true.
//
// The jobs share a goroutine until one of them hangs: a goroutine and a timer for each
// would wake another thread and grow another stack every time.
func Run[T any](ctx context.Context, jobs []Job[T], last func(Outcome[T]) bool) []Outcome[T] {
	var outcomes []Outcome[T]
	for len(outcomes) < len(jobs) {
		more, stuck := supervise(ctx, jobs[len(outcomes):], last)
		if outcomes = append(outcomes, more...); !stuck {
			break
		}
	}
	return outcomes
}

// progress is what a worker and its supervisor share.
type progress[T any] struct {
	sync.Mutex
	outcomes  []Outcome[T]
	began     time.Time // the running job; zero after the last
	abandoned bool
}

// supervise returns when the jobs are done, or when one is stuck.
func supervise[T any](ctx context.Context, jobs []Job[T], last func(Outcome[T]) bool) (outcomes []Outcome[T], stuck bool) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	p, done := &progress[T]{began: time.Now()}, make(chan struct{})
	go func() {
		defer close(done)
		GrowStack()
		for i, job := range jobs {
			if outcome := job.attempt(ctx); !p.advance(outcome, i+1 < len(jobs) && !last(outcome)) {
				return
			}
		}
	}()
	shortest := jobs[0].Limit
	for _, job := range jobs {
		shortest = min(shortest, job.Limit)
	}
	for wait := shortest; !stuck; wait = min(wait, shortest) {
		select {
		case <-done:
			return p.outcomes, false
		case <-time.After(wait):
			wait, stuck = p.abandonIfLate(jobs)
		}
	}
	return p.outcomes, true
}

func (j Job[T]) attempt(ctx context.Context) (outcome Outcome[T]) {
	defer func() {
		if cause := recover(); cause != nil {
			outcome.Err = fmt.Errorf("stopped by a bug (%v)", cause)
		}
	}()
	outcome.Value, outcome.Err = j.Run(ctx)
	return outcome
}

// advance notes an outcome, and reports whether the worker goes on.
func (p *progress[T]) advance(outcome Outcome[T], more bool) bool {
	p.Lock()
	defer p.Unlock()
	if p.abandoned {
		return false
	}
	outcome.Took = time.Since(p.began)
	p.outcomes, p.began = append(p.outcomes, outcome), time.Time{}
	if more {
		p.began = time.Now()
	}
	return more
}

// abandonIfLate gives up on the running job, or returns how long that has left.
func (p *progress[T]) abandonIfLate(jobs []Job[T]) (left time.Duration, abandoned bool) {
	p.Lock()
	defer p.Unlock()
	if p.began.IsZero() {
		return time.Second, false
	}
	limit, took := jobs[len(p.outcomes)].Limit, time.Since(p.began)
	if p.abandoned = took >= limit; p.abandoned {
		p.outcomes = append(p.outcomes, Outcome[T]{Err: fmt.Errorf("%w %v", ErrTimedOut, limit), Took: took})
	}
	return limit - took, p.abandoned
}
