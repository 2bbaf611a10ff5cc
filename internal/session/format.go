package session

import (
	"errors"

	"github.com/sessionorchestrator/session-orchestrator/internal/store"
)

// fields is the format of a session's file.
func (s *State) fields() store.Fields {
	return store.Fields{
		"id": &s.ID, "host": &s.Host, "root": &s.Root, "main": &s.Main, "branch": &s.Branch,
		"started_at": &s.StartedAt, "seen_at": &s.SeenAt, "ended_at": &s.EndedAt,
		"resumed": &s.Resumed, "attended": &s.Attended,
		"last_start":  store.Fields{"source": &s.LastStart.Source, "at": &s.LastStart.At},
		"process":     store.Fields{"pid": &s.Process.PID, "start": &s.Process.Start, "space": &s.Process.Space},
		"own_process": &s.OwnProcess, "model": &s.Model, "permission_mode": &s.PermissionMode,
		"edited": &s.Edited, "seen": &s.Seen, "phases": &s.Phases,
		"learnings_shown": &s.LearningsShown, "learnings_stale": &s.LearningsStale,
		"consent": &s.Consent, "skills": &s.Skills,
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
