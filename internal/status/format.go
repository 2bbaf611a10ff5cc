package status

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/goccy/go-json"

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
	if err := store.UnmarshalFile(path, text, &b.rest); err != nil {
		return nil, err
	}
	if err := b.decodeRecords(); err != nil {
		return nil, &store.FileError{Path: path, Err: err}
	}
	_ = b.updatedAt.UnmarshalJSON(b.rest["updated_at"]) // the next write mends it
	for agent, records := range b.records {
		for id, record := range records {
			s := Session{Agent: agent, ID: id}
			err := json.Unmarshal(record, &s)
			if s.State = State(strings.ToLower(strings.TrimSpace(string(s.State)))); err == nil && s.State.priority() >= 0 {
				b.put(s)
			}
		}
	}
	b.loaded = maps.Clone(b.sessions)
	return b, nil
}

func (b *Board) decodeRecords() error {
	if found, _ := strconv.ParseFloat(strings.Trim(string(b.rest["version"]), `"`), 64); found > version {
		return fmt.Errorf("is of version %v, and this program knows up to %d", found, version)
	}
	if sessions, ok := b.rest["sessions"]; ok {
		if json.Unmarshal(sessions, &b.records) != nil {
			return errors.New(`"sessions" must hold an object for each agent`)
		}
		return nil
	}
	// The oldest files have only a slot for each agent.
	var slots map[string]Aggregate
	if agents, ok := b.rest["agents"]; ok && json.Unmarshal(agents, &slots) != nil {
		return errors.New(`"agents" must hold an object for each agent`)
	}
	for agent, slot := range slots {
		if slot.State.priority() > Idle.priority() {
			b.put(Session{Agent: agent, ID: SessionID(agent, "legacy"), State: slot.State, Message: slot.Message, UpdatedAt: slot.UpdatedAt})
		}
	}
	return nil
}

// Encode returns the whole state in the file's format, with sorted keys, as marshal lays it out.
func (b *Board) Encode(marshal func(any) ([]byte, error)) ([]byte, error) {
	records, err := b.encodeRecords()
	if err != nil {
		return nil, err
	}
	slots := map[string]Aggregate{}
	for agent := range records {
		slots[agent] = b.Aggregate(agent)
	}
	file := map[string]any{}
	for name, value := range b.rest {
		file[name] = value
	}
	delete(file, "ttl_seconds") // version 2's, and no longer true
	file["agents"], file["sessions"], file["updated_at"], file["version"] = slots, records, b.updatedAt, version
	return marshal(file)
}

func (b *Board) encodeRecords() (map[string]map[string]json.RawMessage, error) {
	records := map[string]map[string]json.RawMessage{}
	slot := func(agent string) map[string]json.RawMessage {
		if records[agent] == nil {
			records[agent] = map[string]json.RawMessage{}
		}
		return records[agent]
	}
	for _, agent := range Agents() {
		slot(agent)
	}
	for agent, stored := range b.records {
		maps.Copy(slot(agent), stored)
	}
	for at := range b.loaded {
		if _, kept := b.sessions[at]; !kept {
			delete(records[at.agent], at.id)
		}
	}
	for at, s := range b.sessions {
		old, stored := slot(at.agent)[at.id]
		if stored && s == b.loaded[at] {
			continue
		}
		record, err := revise(old, b.loaded[at], s)
		if err != nil {
			return nil, err
		}
		records[at.agent][at.id] = record
	}
	return records, nil
}

// revise returns the record of a session that went from before to after,
// with the fields of the old record that are not ours.
func revise(old json.RawMessage, before, after Session) (json.RawMessage, error) {
	record, err := store.Marshal(after)
	if err != nil || old == nil {
		return record, err
	}
	known, err := store.Marshal(before)
	if err != nil {
		return nil, err
	}
	fields := fieldsOf(old)
	for name := range fieldsOf(known) {
		delete(fields, name)
	}
	if len(fields) == 0 {
		return record, nil
	}
	maps.Copy(fields, fieldsOf(record))
	return store.Marshal(fields)
}

func fieldsOf(record []byte) map[string]json.RawMessage {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(record, &fields) // what is no object has none
	return fields
}
