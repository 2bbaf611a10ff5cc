package status

import (
	"maps"
	"slices"
	"strconv"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/store"
)

// The file is put together from encoded parts. Compiling an encoder for
// each struct and map would double what a write costs a tool event.

// object is a JSON object whose values stay as they were written.
type object map[string]json.RawMessage

// encode sorts the keys, as the format wants.
func (o object) encode() json.RawMessage {
	text := []byte{'{'}
	for i, name := range slices.Sorted(maps.Keys(o)) {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(append(text, quoted(name)...), ':'), o[name]...)
	}
	return append(text, '}')
}

func quoted(text string) json.RawMessage { return json.RawMessage(store.Quote(text)) }

// objectOf returns nil for anything but an object.
func objectOf(value store.Value) object {
	if !value.IsObject() {
		return nil
	}
	members := object{}
	for name, member := range value.Members() {
		members[name] = json.RawMessage(member)
	}
	return members
}

// JSON returns the whole state in the file's format.
func (b *Board) JSON() json.RawMessage {
	agents, sessions := object{}, object{}
	for agent, records := range b.currentRecords() {
		agents[agent], sessions[agent] = b.Aggregate(agent).JSON(), records.encode()
	}
	file := object{}
	maps.Copy(file, b.rest)
	delete(file, "ttl_seconds") // version 2's, and no longer true
	file["agents"], file["sessions"] = agents.encode(), sessions.encode()
	file["updated_at"], file["version"] = b.updatedAt.encode(), Integer(version).encode()
	return file.encode()
}

// JSON returns the agent's slot in the file's format.
func (a Aggregate) JSON() json.RawMessage {
	slot := a.Winner.commonFields()
	slot["active_sessions"] = Integer(a.Active).encode()
	if a.Active > 0 {
		slot["session"] = quoted(a.Winner.ID)
	}
	return slot.encode()
}

// currentRecords returns each agent's records, and encodes only those that changed.
func (b *Board) currentRecords() map[string]object {
	records := map[string]object{}
	slot := func(agent string) object {
		if records[agent] == nil {
			records[agent] = object{}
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
		if old, stored := slot(at.agent)[at.id]; !stored || s != b.loaded[at] {
			records[at.agent][at.id] = s.revise(old)
		}
	}
	return records
}

// revise returns the session's record, with those fields of the old one that are not ours.
func (s Session) revise(old json.RawMessage) json.RawMessage {
	others := objectOf(store.Value(old))
	record := s.commonFields()
	for name, value := range s.ownFields() {
		delete(others, name)
		if zero := string(value); zero != `""` && zero != "0" && zero != "false" {
			record[name] = value
		}
	}
	for name, value := range others {
		if record[name] == nil {
			record[name] = value
		}
	}
	return record.encode()
}

func (s Session) commonFields() object {
	return object{
		"event": quoted(s.Event), "message": quoted(s.Message), "state": quoted(string(s.State)),
		"turn_id": quoted(s.Turn), "updated_at": s.UpdatedAt.encode(),
	}
}

func (s Session) ownFields() object {
	return object{
		"asker":           quoted(s.Asker),
		"host_file":       quoted(s.HostFile),
		"host_mark":       quoted(s.HostMark),
		"pid":             s.PID.encode(),
		"pid_space":       quoted(s.PIDSpace),
		"pid_start":       s.PIDStart.encode(),
		"previous_turn":   quoted(s.PreviousTurn),
		"project":         quoted(s.Project),
		"since":           s.Since.encode(),
		"transcript":      quoted(s.Transcript),
		"transcript_mark": s.TranscriptMark.encode(),
		"turn_over":       strconv.AppendBool(nil, s.TurnOver),
	}
}
