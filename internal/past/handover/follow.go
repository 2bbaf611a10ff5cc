package handover

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
	"github.com/sessionorchestrator/session-orchestrator/internal/past/setup"
	"github.com/sessionorchestrator/session-orchestrator/internal/past/shell"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// How much of a transcript one event reads at most. Of more it takes the start, once, and the end.
const (
	mostAtStop  = 16 << 20
	mostAtStart = 2 << 20
	// firstEntries is how far into it the first request is looked for.
	firstEntries = 200
	// mostRows is what a start reads of a session in a database.
	mostRows = 10_000
)

const lockWait = 500 * time.Millisecond

// Concerns reports whether a tool event is of use to the hand-over. It touches no disk.
func Concerns(e host.Event, command string) bool {
	if e.Tool.Outcome != transcript.Unfinished {
		line := shell.Parse(command, "")
		_, checks := checkIn(line)
		return checks || changes(line)
	}
	return e.Kind == host.AfterTool && (e.Host.Transcripts == nil || e.Transcript == "") && len(e.Tool.Files().Edited) > 0
}

// Follow brings a session's record up to date with one of its events, and returns the set-up fixes that
// transcripts have shown. Edited are the files that its hooks have seen changed, a subagent's among them.
func Follow(env *project.Env, checkout project.Project, e host.Event, edited []string) (fixes []setup.Fix, err error) {
	path := pathFor(env, checkout)
	if path == "" || e.SessionID == "" {
		return nil, nil
	}
	if e.Deleted {
		Leave(env, checkout, e.SessionID)
		return nil, nil
	}
	if (e.Kind == host.Prompt || e.Kind == host.AfterTool || e.Kind == host.ToolFailed) && following(path, e.SessionID) {
		return nil, nil // its transcript will tell of this
	}
	_, err = update(path, lockWait, func(f *file) {
		r := f.find(e.SessionID)
		if r == nil {
			r = &Record{Host: e.Host.Name, SessionID: e.SessionID, Dir: e.Dir}
		}
		f.drop(func(other *Record) bool { return other == r })
		fixes, f.fixes = slices.Concat(f.fixes, r.follow(env, checkout, e, edited)), nil
		if gone, _ := r.look(env.Now); !gone && !r.empty() || e.Kind == host.Prompt { // a first prompt can come before its transcript
			f.records = append([]*Record{r}, f.records...)
		}
	})
	return fixes, err
}

// Leave drops a session from the records of a checkout, when it has left for another worktree or was deleted.
func Leave(env *project.Env, checkout project.Project, sessionID string) {
	if path := pathFor(env, checkout); path != "" && load(path).find(sessionID) != nil {
		_, _ = update(path, lockWait, func(f *file) { f.drop(func(r *Record) bool { return r.SessionID == sessionID }) }) // or at its next event
	}
}

func (r *Record) follow(env *project.Env, checkout project.Project, e host.Event, edited []string) (fixes []setup.Fix) {
	// Until a resumed session's first answer, its host may name a file that does not last.
	if e.Transcript != "" && e.Transcript != r.transcript && e.AgentID == "" && (r.offset == 0 || e.Kind == host.Stop) {
		r.restart()
		r.transcript = e.Transcript
	}
	if e.Kind != host.Prompt || r.typed != "" {
		fixes = r.catchUp(env.Now, checkout, mostAtStop)
	}
	if e.Kind != host.End || r.At.IsZero() { // which can come long after the work
		r.At, r.Branch = env.Now, cmp.Or(transcript.Line(checkout.Branch()), r.Branch)
	}
	since := r.editedSince
	for _, path := range edited {
		r.edit(checkout, project.Under(checkout.Root, path))
	}
	r.editedSince, r.ended = since, e.Kind == host.End
	switch e.Kind {
	case host.Prompt:
		if gone, _ := r.look(env.Now); !gone {
			r.typed = kept(transcript.Typed(e.Prompt))
		}
	case host.Stop:
		// A transcript can lag behind its event. But an event can have the whole turn's text, which ends with the answer.
		if answer := transcript.Line(e.Answer); answer != "" && (r.unfinished != "" || !strings.HasSuffix(answer, r.answer[max(0, len(r.answer)-80):]) || r.answer == "") {
			r.answer = shortened(answer, maxKept)
		}
		r.unfinished = ""
	case host.StopFailed:
		if r.unfinished = failed; strings.Contains(e.Detail, "limit") {
			r.unfinished = rateLimited
		}
	case host.Interrupt:
		r.unfinished = interrupted
	case host.AfterTool, host.ToolFailed:
		if e.Tool.Outcome != transcript.Unfinished {
			r.ran(transcript.Entry{Text: e.Tool.Input.Get("command").Text(), Outcome: e.Tool.Outcome, Output: e.Tool.Output})
		}
		for _, path := range e.Tool.Files().Edited {
			r.edit(checkout, shell.Join(e.Dir, path))
		}
	}
	return fixes
}

// restart forgets all that a transcript has told.
func (r *Record) restart() {
	if r.offset > 0 {
		*r = Record{Host: r.Host, SessionID: r.SessionID, Dir: r.Dir, Branch: r.Branch, At: r.At, progress: progress{transcript: r.transcript, typed: r.typed}}
	}
}

// catchUp reads what is new in the transcript, up to a limit.
func (r *Record) catchUp(now time.Time, checkout project.Project, limit int) (fixes []setup.Fix) {
	reader := all.Named(r.Host).Transcripts
	source, there := transcript.File(r.transcript)
	prompted := false
	read := func(from transcript.Cursor, until func(transcript.Entry) bool) (err error) {
		found, withPrompt := r.take(checkout, now, func(visit func(transcript.Entry) bool) {
			from, err = reader.Read(source, from, func(e transcript.Entry) bool { return visit(e) && !until(e) })
		})
		if fixes, prompted = append(fixes, found...), prompted || withPrompt; err == nil {
			r.offset, r.sum = int(from.Offset), from.Sum
		}
		return err
	}
	readOn := func() error {
		from := transcript.Cursor{Offset: int64(r.offset), Sum: r.sum}
		if int(source.Size)-r.offset > limit {
			if left := firstEntries; r.first == "" {
				source.TalkOnly = true
				_ = read(from, func(transcript.Entry) bool { left--; return r.first != "" || left == 0 })
				source.TalkOnly = false
			}
			from, r.calls, r.watch = transcript.Cursor{Offset: max(int64(r.offset), source.Size-int64(limit))}, "", ""
		}
		return read(from, func(transcript.Entry) bool { return false })
	}
	if reader != nil && there && int(source.Size) != r.size && errors.Is(readOn(), transcript.ErrRewritten) {
		r.restart()
		_ = readOn() // a transcript that cannot be read leaves what the events told
	}
	if r.typed != "" && !prompted {
		r.asked(r.typed)
	}
	r.size, r.typed = int(source.Size), ""
	return fixes
}
