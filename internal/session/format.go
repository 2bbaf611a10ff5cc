package session

import (
	"errors"
	"maps"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// fields is the format of a session's file.
func (s *State) fields() store.Fields {
	all := store.Fields{
		"host": &s.Host, "dir": &s.Dir, "main": &s.Main, "branch": &s.Branch, "started_at": &s.StartedAt, "resumed": &s.Resumed, "attended": &s.Attended,
		"last_start": store.Fields{"source": &s.LastStart.Source, "at": &s.LastStart.At},
		"model":      &s.Model, "permission_mode": &s.PermissionMode, "edited": &s.Edited, "seen": &s.Seen, "phases": &s.Phases,
		"learnings_shown": &s.LearningsShown, "learnings_stale": &s.LearningsStale, "consent": &s.Consent, "skills": &s.Skills,
		"failures": &s.Failures, "rerouted": &s.Rerouted,
		"held_message": &s.HeldMessage, "held_context": &s.HeldContext, "resting": &s.Resting, "cleared": &s.Cleared,
	}
	maps.Copy(all, s.lifeFields())
	return all
}

// lifeFields are those that tell whether a session is still going on, and where.
func (s *State) lifeFields() store.Fields {
	return store.Fields{
		"id": &s.ID, "root": &s.Root, "seen_at": &s.SeenAt, "ended_at": &s.EndedAt, "own_process": &s.OwnProcess,
		"process": store.Fields{"pid": &s.Process.PID, "start": &s.Process.Start, "space": &s.Process.Space},
	}
}

func (o *Outcome) fields() store.Fields { return store.Fields{"name": &o.Name, "status": &o.Status} }

// Outcomes are those of one start, in order.
type Outcomes []Outcome

// MarshalJSON writes an array of objects.
func (o *Outcomes) MarshalJSON() ([]byte, error) {
	return []byte(store.Array(*o, func(one Outcome) store.Value { return one.fields().Encode() })), nil
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (o *Outcomes) UnmarshalJSON(valid []byte) (err error) {
	for item := range store.Value(valid).Items() {
		var one Outcome
		err = errors.Join(err, one.fields().Decode(item))
		*o = append(*o, one)
	}
	return err
}
