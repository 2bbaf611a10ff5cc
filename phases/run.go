package phases

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/guard"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/session"
)

// defaultDeadline leaves room for a busy machine. A phase takes about a millisecond.
const defaultDeadline = 2 * time.Second

// errDuplicate ends a run early and without a word: its twin says everything.
var errDuplicate = errors.New("this start was already shown")

// A phase never prints, and knows no host's wire format.
type phase struct {
	name     string
	deadline time.Duration // defaultDeadline when zero
	// gate returns why the phase is skipped, or "". Without one the phase always runs.
	gate func(*start) string
	// run may return blocks together with an error: both are shown.
	run func(context.Context, *start) ([]block, error)
	// repeats is true if a resumed session's model must get its text again.
	repeats bool
	// after, if set, is told how every phase ended, even when this one failed.
	after func(*start, []Result)
}

// start is what every phase is given. A phase that timed out may
// still be running, so none writes to it: what they share is lazy.
type start struct {
	Event
	host *host.Host
	env  *project.Env
	// tools is Options.Tools.
	tools bool
	// roots is Options.Roots.
	roots []string
	// known are the keys of what a resumed session's model still has. It is nil at any other start.
	known []string
	remembered
}

// Run runs the phases in order. One that fails, panics or hangs costs a line of the banner.
func Run(ctx context.Context, event Event, options Options) Report {
	return run(ctx, newStart(event, options), slices.DeleteFunc(ordered(), func(p phase) bool {
		return len(options.Only) > 0 && !slices.Contains(options.Only, p.name)
	}))
}

func newStart(event Event, options Options) *start {
	if options.Getenv == nil {
		options.Getenv = func(string) string { return "" }
	}
	if options.Now.IsZero() {
		options.Now = time.Now()
	}
	event.Source = cmp.Or(event.Source, Startup)
	env := project.NewEnv(string(event.Host), event.Dir, cmp.Or(options.Program, self.Name), options.Now, options.Getenv)
	all.KeepOwnFoldersInSession(env)
	h := all.Named(string(event.Host))
	if event.Host != "" {
		all.FollowStart(env, h, event.SessionID, host.Source(event.Source))
	}
	s := &start{Event: event, host: h, env: env, tools: options.Tools, roots: options.Roots, remembered: remember(env, event.SessionID)}
	s.known = s.knownOnResume()
	return s
}

func run(ctx context.Context, s *start, phases []phase) Report {
	jobs := make([]guard.Job[ending], len(phases))
	for i, p := range phases {
		jobs[i] = p.job(s)
	}
	if slices.ContainsFunc(phases, func(p phase) bool { return p.name == "check" }) {
		s.readAhead()
	}
	defer s.takeIn()
	outcomes := guard.Run(ctx, jobs, isDuplicate)
	report := Report{Phases: make([]Result, len(phases))}
	var blocks []block
	for i, p := range phases {
		outcome := guard.Outcome[ending]{Err: errDuplicate}
		if i < len(outcomes) {
			outcome = outcomes[i]
		}
		result := resultOf(p.name, outcome)
		if !p.repeats {
			outcome.Value.blocks = s.news(outcome.Value.blocks)
		}
		report.Phases[i], blocks = result, append(blocks, outcome.Value.blocks...)
		if result.Status == Failed || result.Status == TimedOut {
			blocks = append(blocks, say(person, keep, term.Cut(fmt.Sprintf("⚠ %s: %s", p.name, result.Reason), 240)))
		}
	}
	if slices.ContainsFunc(outcomes, isDuplicate) {
		return report
	}
	for _, p := range phases {
		if p.after != nil {
			p.after(s, report.Phases)
		}
	}
	page := layOut(blocks)
	report.Banner, report.Context = page.text(person), page.text(model)
	if s.SessionID != "" {
		// The session phase has already said so if the state cannot be kept.
		_ = session.In(s.env.Dirs).Update(s.SessionID, func(state *session.State) {
			page.note(state)
			noteOutcomes(state, report.Phases)
		})
	}
	return report
}

func noteOutcomes(state *session.State, results []Result) {
	if state.Phases != nil {
		return
	}
	for _, result := range results {
		state.Phases = append(state.Phases, session.Outcome{Name: result.Name, Status: string(result.Status)})
	}
}

// ending is what a phase returned, or why its gate was shut.
type ending struct {
	blocks  []block
	skipped string
}

func (p phase) job(s *start) guard.Job[ending] {
	return guard.Job[ending]{Limit: cmp.Or(p.deadline, defaultDeadline), Run: func(ctx context.Context) (ended ending, err error) {
		if p.gate != nil {
			ended.skipped = p.gate(s)
		}
		if ended.skipped == "" {
			ended.blocks, err = p.run(ctx, s)
		}
		return ended, err
	}}
}

func isDuplicate(o guard.Outcome[ending]) bool { return errors.Is(o.Err, errDuplicate) }

func resultOf(name string, o guard.Outcome[ending]) Result {
	result := Result{Name: name, Status: Ran, Milliseconds: float64(o.Took.Microseconds()) / 1000}
	switch {
	case o.Value.skipped != "":
		result.Status, result.Reason = Skipped, o.Value.skipped
	case isDuplicate(o):
		result.Status, result.Reason = Skipped, o.Err.Error()
	case errors.Is(o.Err, guard.ErrTimedOut):
		result.Status, result.Reason = TimedOut, o.Err.Error()
	case o.Err != nil:
		result.Status, result.Reason = Failed, term.Scrub(o.Err.Error())
	}
	return result
}

// inProject is the gate of a phase that reads a project's files.
func inProject(s *start) string {
	if _, ok := s.env.Project(); !ok {
		return "not in a project"
	}
	return ""
}

// persisting is the gate of a phase that reads or writes what a project remembers.
func persisting(s *start) string {
	if !s.env.Config().Persistence {
		return "persistence is off"
	}
	return inProject(s)
}
