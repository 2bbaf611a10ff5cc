// Package outbox makes a session's record, and keeps it on this machine: in a queue until
// it is sent, and in a history for its owner to look at. It never touches the network.
package outbox

import (
	"bytes"
	"errors"
	"slices"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/session"
	"github.com/sessionorchestrator/session-orchestrator/internal/telemetry/consent"
	"github.com/sessionorchestrator/session-orchestrator/telemetry"
)

func queueIn(dirs project.Dirs) journal {
	return journal(project.Under(consent.RecordsFolder(dirs), "queue.jsonl"))
}

func historyIn(dirs project.Dirs) journal {
	return journal(project.Under(consent.RecordsFolder(dirs), "history.jsonl"))
}

// Add records a session that has ended, if it began under a consent that
// still holds, and has no record from before a resume.
func Add(env *project.Env, state session.State, ended time.Time) error {
	covered := func(s *consent.Standing) bool { return s.Send && s.Covers(state.Consent) }
	if state.Consent == "" || !covered(consent.Check(env)) || consent.TurnedOff(project.At(state.Root).Config(state.Host)) {
		return nil
	}
	key := consent.SessionKey(state.ID)
	return consent.Locked(env, func(s *consent.Standing) error {
		if !covered(s) || state.Resumed && recorded(env.Dirs, key) {
			return nil
		}
		id := s.MintID(env.Now)
		if err := s.Save(); err != nil { // or each record would seem to come from another machine
			return err
		}
		line, err := store.Marshal(Entry{Term: s.Term(), Session: key, Record: telemetry.NewRecord(id, usageOf(env, s, state, ended))})
		if err != nil {
			return err
		}
		return errors.Join(queueIn(env.Dirs).add(line), historyIn(env.Dirs).add(line))
	})
}

func recorded(dirs project.Dirs, key string) bool {
	lines, _ := historyIn(dirs).lines() // Add reports it
	return slices.ContainsFunc(lines, func(line []byte) bool { return bytes.Contains(line, []byte(`"`+key+`"`)) })
}

func usageOf(env *project.Env, s *consent.Standing, state session.State, ended time.Time) telemetry.Usage {
	usage := telemetry.Usage{
		Host: state.Host, Started: state.StartedAt, Ended: ended,
		CI: telemetry.InCI(env.Getenv), Fleet: s.State == telemetry.EnabledByFleet || s.State == telemetry.EnabledByEnv,
		Phases: map[string]string{}, LearningsShown: state.LearningsShown, LearningsStale: state.LearningsStale, Skills: state.Skills,
	}
	for _, outcome := range state.Phases {
		usage.Phases[outcome.Name] = outcome.Status
	}
	return usage
}

// Example is the record that a session would get if it ended now. It creates nothing.
func Example(env *project.Env, s *consent.Standing, state session.State) telemetry.Record {
	return telemetry.NewRecord(s.CurrentID(env.Now), usageOf(env, s, state, env.Now))
}

// History returns the latest records, sent or not, oldest first.
func History(dirs project.Dirs) ([]telemetry.Record, error) {
	entries, _, err := historyIn(dirs).read()
	return Records(entries), err
}

// Records returns the record of each entry.
func Records(entries []Entry) []telemetry.Record {
	records := make([]telemetry.Record, len(entries))
	for i, entry := range entries {
		records[i] = entry.Record
	}
	return records
}
