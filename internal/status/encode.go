package status

import (
	"maps"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// JSON returns the whole state in the file's format. Only the records that changed are encoded anew.
func (b *Board) JSON() store.Value {
	byAgent := map[string]store.Fields{}
	for _, agent := range b.slots() {
		byAgent[agent] = store.Fields{}
	}
	for at, record := range b.currentRecords() {
		if byAgent[at.agent] == nil {
			byAgent[at.agent] = store.Fields{}
		}
		byAgent[at.agent][at.id] = &record
	}
	agents, sessions := store.Fields{}, store.Fields{}
	for agent, records := range byAgent {
		agents[agent], sessions[agent] = new(b.Slot(agent)), new(records.Encode())
	}
	file := store.Fields{}
	maps.Copy(file, b.topLevel)
	delete(file, "ttl_seconds") // version 2's, and no longer true
	file["agents"], file["sessions"] = agents, sessions
	file["updated_at"], file["version"] = new(b.updatedAt.encode()), new(version)
	return file.Encode()
}

// Slot returns an agent's entry in the file, which sums its sessions up by the most urgent.
func (b *Board) Slot(agent string) store.Value {
	winner, active := b.mostUrgent(agent)
	slot := winner.requiredFields()
	slot["active_sessions"] = new(Integer(active).encode())
	if active > 0 {
		slot["session"] = &winner.ID
	}
	return slot.Encode()
}

func (b *Board) currentRecords() map[key]store.Value {
	records := make(map[key]store.Value, len(b.sessions))
	for at, record := range b.records {
		if _, understood := b.loaded[at]; !understood {
			records[at] = record
		}
	}
	for at, s := range b.sessions {
		record, stored := b.records[at]
		if !stored || s != b.loaded[at] {
			record = s.revise(record)
		}
		records[at] = record
	}
	return records
}

// revise returns the session's record, with those fields of the old one that are not ours.
func (s Session) revise(old store.Value) store.Value {
	record := asWritten(old)
	maps.Copy(record, s.fields())
	maps.Copy(record, s.requiredFields())
	return record.Encode()
}

// requiredFields are those that the format wants even when they are empty.
func (s Session) requiredFields() store.Fields {
	return store.Fields{
		"event": new(store.Quote(s.Event)), "message": new(store.Quote(s.Message)), "state": (*string)(&s.State),
		"turn_id": new(store.Quote(s.Turn)), "updated_at": new(s.UpdatedAt.encode()),
	}
}

// asWritten returns an object's members, to be encoded again as they are.
func asWritten(object store.Value) store.Fields {
	members := store.Fields{}
	for name, value := range object.Members() {
		members[name] = &value
	}
	return members
}
