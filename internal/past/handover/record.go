// Package handover keeps, for each checkout, a short record of its latest sessions, so that the next
// one can be told where they stopped. The records are brought up to date at the end of each turn,
// which leaves a start one small file to read.
package handover

import (
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
	"github.com/sessionorchestrator/session-orchestrator/internal/past/setup"
	"github.com/sessionorchestrator/session-orchestrator/internal/past/shell"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

const (
	// maxKept is the most that is kept of one text.
	maxKept  = 800
	maxFiles = 40
)

// Record is what one session did. Its text is masked.
type Record struct {
	Host, SessionID string
	// Dir is where it was launched.
	Dir, Branch string
	// At is when it last did anything.
	At time.Time

	// first and last are its substantial requests, and lesser stands in where it has none.
	first, last, lesser string
	answer              string
	// unfinished says why its last turn has no end, and is empty if it has.
	unfinished string
	edited     []string
	// check is its last test or build command, and verdict how that went.
	check, verdict string
	editedSince    bool
	// changed is set by a command that edits files or commits, which leaves no names.
	changed bool
	// requests counts the substantial ones, and commands those that do more than look around.
	requests, commands int

	progress
}

// progress is how far a session has been followed.
type progress struct {
	transcript   string
	offset, size int
	sum          uint64
	// typed is the prompt of the turn under way, until the transcript shows it.
	typed        string
	calls, watch store.Value
	// ended is set while its end is its latest event.
	ended bool
}

func (r *Record) fields() store.Fields {
	return store.Fields{
		"host": &r.Host, "id": &r.SessionID, "dir": &r.Dir, "branch": &r.Branch, "at": &r.At,
		"first": &r.first, "last": &r.last, "lesser": &r.lesser, "answer": &r.answer, "unfinished": &r.unfinished, "edited": &r.edited,
		"check": &r.check, "verdict": &r.verdict, "edited_since": &r.editedSince, "changed": &r.changed, "requests": &r.requests, "commands": &r.commands,
		"transcript": &r.transcript, "offset": &r.offset, "size": &r.size, "sum": &r.sum, "typed": &r.typed, "calls": &r.calls, "watch": &r.watch,
		"ended": &r.ended,
	}
}

// Why a turn is unfinished.
const (
	unanswered  = "its last request has no answer"
	midTurn     = "it stopped in the middle of a turn, or is still running"
	interrupted = "its last turn was interrupted"
	rateLimited = "a rate limit cut its last turn short"
	failed      = "an error cut its last turn short"
)

func (r *Record) asked(text string) {
	r.unfinished, text = unanswered, kept(text)
	switch {
	case !Substantial(text):
		if r.lesser == "" && !strings.HasPrefix(text, "/") {
			r.lesser = text
		}
	case r.first == "":
		r.first, r.last, r.requests = text, text, 1
	case text != r.last:
		r.last, r.requests = text, r.requests+1
	}
}

func (r *Record) edit(checkout project.Project, paths ...string) {
	for _, path := range paths {
		if rel, inside := checkout.Rel(r.Dir, path); inside {
			if rel = shortened(transcript.Line(rel), 200); len(r.edited) < maxFiles && !slices.Contains(r.edited, rel) {
				r.edited = append(r.edited, rel)
			}
			r.editedSince = r.check != ""
		}
	}
}

// ran notes a command that has ended, or that was left running.
func (r *Record) ran(call transcript.Entry) {
	line := shell.Parse(call.Text, "")
	if !line.Looks() {
		r.commands++
	}
	if call.Outcome == transcript.Succeeded && changes(line) {
		r.changed, r.editedSince = true, r.editedSince || line.Edits && r.check != ""
	}
	step, ok := checkIn(line)
	if !ok || call.Outcome == transcript.Unfinished {
		return
	}
	r.check, r.verdict, r.editedSince = shortened(transcript.Line(call.Text), 140), "passed", false
	if !line.Plain {
		r.check = shortened(transcript.Line(step.Text), 140)
	}
	switch {
	case call.Outcome == transcript.Failed && !step.Hidden:
		r.verdict = "failed"
	case step.Hidden && shell.Complains(call.Output):
		r.verdict = "failed, going by its output"
	case step.Hidden && shell.Passes(call.Output):
		r.verdict = "passed, going by its output"
	case step.Hidden:
		r.verdict = "showed no failure, but its exit status was hidden"
	}
}

func changes(line shell.Line) bool {
	return line.Edits || slices.ContainsFunc(line.Steps, func(step shell.Step) bool { return step.Program() == "git" && slices.Contains(step.Words, "commit") })
}

// checkIn returns the last step of a line that tests or builds.
func checkIn(line shell.Line) (shell.Step, bool) {
	for _, step := range slices.Backward(line.Steps) {
		if slices.Contains([]shell.Job{shell.Test, shell.Build, shell.Types, shell.Check}, step.Job()) {
			return step, true
		}
	}
	return shell.Step{}, false
}

func (r *Record) empty() bool {
	return r.first == "" && r.lesser == "" && r.check == "" && len(r.edited) == 0
}

// worked is false for a quick question, which must not replace a session that did work.
func (r *Record) worked() bool {
	const several = 3
	switch {
	case len(r.edited) > 0, r.changed && r.first != "", r.requests > 2*several, r.commands > 2*several:
		return true
	case isOrder(r.last) && r.unfinished != "" && r.unfinished != interrupted: // cut short before it could
		return true
	case r.first == "" || isQuestion(r.first) && isQuestion(r.last):
		return false
	}
	return r.check != "" || r.commands >= several || r.requests >= several
}

// take notes a transcript's entries. It returns the fixes in them, and whether they held a prompt.
func (r *Record) take(checkout project.Project, now time.Time, read func(visit func(transcript.Entry) bool)) (fixes []setup.Fix, prompted bool) {
	calls, watch, answer := transcript.DecodeCalls(r.calls), setup.Decode(r.watch), ""
	read(func(e transcript.Entry) bool {
		if e.Branch != "" && e.Branch != r.Branch && (r.Branch == "" || e.Kind != transcript.Other) {
			r.Branch = transcript.Line(e.Branch)
		}
		switch e.Kind {
		case transcript.Unknown, transcript.Other:
			return true
		case transcript.Prompt:
			r.asked(e.Text)
			prompted = true
		case transcript.Slash:
			if Substantial(e.Text) { // most are the host's own, which no answer follows
				r.asked(e.Text)
			}
			return true
		case transcript.Answer:
			answer, r.unfinished = e.Text, ""
		case transcript.Call, transcript.Result:
			if r.unfinished == "" || r.unfinished == unanswered {
				r.unfinished = midTurn
			}
		}
		if e.At.After(r.At) && !e.At.After(now) {
			r.At = e.At
		}
		if call, ended := calls.Take(e); ended {
			if call.In = shell.Join(r.Dir, call.In); call.Text != "" {
				r.ran(call)
			} else if call.Outcome == transcript.Succeeded {
				r.edit(checkout, call.Files...)
			}
			fixes = append(fixes, watch.Take(call, checkout)...)
		}
		return true
	})
	if answer != "" {
		r.answer = kept(answer)
	}
	r.calls, r.watch = calls.Encode(kept), watch.Encode()
	return fixes, prompted
}

func kept(text string) string { return shortened(transcript.Line(text), maxKept) }

// shortened keeps both ends of a text: a pasted log has its question last, and an answer what is left to do.
func shortened(text string, limit int) string {
	const gap = " … "
	if len(text) <= limit {
		return text
	}
	head := max(0, limit-len(gap)) * 2 / 3
	tail := max(0, limit-len(gap)) - head
	return strings.ToValidUTF8(text[:head], "") + gap + strings.ToValidUTF8(text[len(text)-tail:], "")
}
