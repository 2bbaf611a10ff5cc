package status

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/store"
)

// version is the generation of the format that we write. We read it and those before it.
const version = 3

// decode reads the file's content. A record that makes no sense is kept, and not shown.
func decode(path string, raw []byte) (*Board, error) {
	b := emptyBoard()
	text, _ := store.Decode(raw)
	if len(bytes.Trim(text, "\x00 \t\r\n")) == 0 {
		return b, nil // what a power cut leaves, and it ended every session
	}
	file, err := store.ParseFile(path, text)
	if err != nil {
		return nil, err
	}
	if b.rest = objectOf(file); b.rest == nil {
		return nil, &store.FileError{Path: path, Err: errors.New("not a JSON object")}
	}
	if err := b.decodeRecords(); err != nil {
		return nil, &store.FileError{Path: path, Err: err}
	}
	_ = b.updatedAt.UnmarshalJSON(b.rest["updated_at"]) // the next write mends it
	for agent, records := range b.records {
		for id, record := range records {
			s := Session{Agent: agent, ID: id}
			err := s.fields().Decode(store.Value(record))
			if s.State = State(strings.ToLower(strings.TrimSpace(string(s.State)))); err == nil && s.State.priority() >= 0 {
				b.put(s)
			}
		}
	}
	b.loaded = maps.Clone(b.sessions)
	return b, nil
}

func (b *Board) decodeRecords() (err error) {
	if found, _ := strconv.ParseFloat(strings.Trim(string(b.rest["version"]), `"`), 64); found > version {
		return fmt.Errorf("is of version %v, and this program knows up to %d", found, version)
	}
	if _, ok := b.rest["sessions"]; ok {
		b.records, err = b.byAgent("sessions")
		return err
	}
	// The oldest files have only a slot for each agent.
	slots, err := b.byAgent("agents")
	for agent, members := range slots {
		var slot Session
		if slot.fields().Decode(store.Value(members.encode())) == nil && slot.State.priority() > Idle.priority() {
			b.put(Session{Agent: agent, ID: SessionID(agent, "legacy"), State: slot.State, Message: slot.Message, UpdatedAt: slot.UpdatedAt})
		}
	}
	return err
}

func (b *Board) byAgent(key string) (map[string]object, error) {
	all, agents := store.Value(b.rest[key]), map[string]object{}
	wellFormed := all == "" || all == "null" || all.IsObject()
	for agent, members := range all.Members() {
		agents[agent] = objectOf(members)
		wellFormed = wellFormed && (members == "null" || members.IsObject())
	}
	if !wellFormed {
		return nil, fmt.Errorf("%q must hold an object for each agent", key)
	}
	return agents, nil
}

func (s *Session) fields() store.Fields {
	return store.Fields{
		"asker": &s.Asker, "event": &s.Event, "host_file": &s.HostFile, "host_mark": &s.HostMark, "message": &s.Message,
		"pid": &s.PID, "pid_space": &s.PIDSpace, "pid_start": &s.PIDStart, "previous_turn": &s.PreviousTurn,
		"project": &s.Project, "since": &s.Since, "state": (*string)(&s.State), "transcript": &s.Transcript,
		"transcript_mark": &s.TranscriptMark, "turn_id": &s.Turn, "turn_over": &s.TurnOver, "updated_at": &s.UpdatedAt,
	}
}
