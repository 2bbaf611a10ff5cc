package consent

import (
	"fmt"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/telemetry"
)

const maxAttempts = 3

// WhyNotAsk returns why a person who is there is not to be asked now, or "".
func (s *Standing) WhyNotAsk(now time.Time) string {
	asked, wasAsked := store.ParseTime(s.text(keyAskedAt))
	switch {
	case !s.Prompt && s.State == telemetry.NoConsent && s.Unreadable == nil:
		return "no question in CI, or where a project turns telemetry or persistence off"
	case !s.Prompt:
		return s.Reason
	case s.Shown():
		return "the question was shown before"
	case s.attempts() >= maxAttempts:
		return "the question was tried three times"
	case wasAsked && !onLaterDay(now, asked):
		return "the question was tried today"
	}
	return ""
}

// onLaterDay wants an hour between the two as well, or two starts around midnight would both ask.
func onLaterDay(now, then time.Time) bool {
	return now.Sub(then) >= time.Hour && now.Format(time.DateOnly) != then.In(now.Location()).Format(time.DateOnly)
}

// Attempt is one try at putting the question.
type Attempt struct {
	// Session is the host's id, and empty on a terminal.
	Session string
	// Shown is false when it is left to a model, and we will learn whether it did.
	Shown bool
}

// Claim records an attempt before it is made, and reports whether to make it.
// Of several callers one gets true, and none does if it cannot be saved.
func Claim(env *project.Env, attempt Attempt) bool {
	if MeddlingIn(env).Off != "" { // the answer would not count here, and may not even reach the person's own file
		return false
	}
	due := false
	err := Locked(env, func(s *Standing) error {
		if due = s.WhyNotAsk(env.Now) == ""; due {
			s.put(keyAttempts, s.attempts()+1)
			s.set(keyAskedAt, store.FormatTime(env.Now))
			s.set(keyAskedIn, SessionKey(attempt.Session))
			if attempt.Shown {
				s.set(keyShownAt, store.FormatTime(env.Now))
			}
		}
		return nil
	})
	return due && err == nil
}

// NoteShown records that a question which was left to a model is on a session's screen.
func NoteShown(env *project.Env, sessionID string) error {
	open := func(s *Standing) bool { return s.Prompt && s.attempts() > 0 }
	if !open(Check(env)) {
		return nil
	}
	return Locked(env, func(s *Standing) error {
		if open(s) {
			s.set(keyAskedIn, SessionKey(sessionID))
			s.set(keyShownAt, store.FormatTime(env.Now))
		}
		return nil
	})
}

// Shown reports whether the question has been on a person's screen.
func (f *File) Shown() bool { return f.text(keyShownAt) != "" }

// ShownIn reports whether that was in this session.
func (f *File) ShownIn(sessionID string) bool {
	return f.Shown() && f.text(keyAskedIn) == SessionKey(sessionID)
}

// SessionKey stands for a session in files that outlive it. It is never sent.
func SessionKey(id string) string { return fmt.Sprintf("%016x", xxhash.Sum64String(id)) }
