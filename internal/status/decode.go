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
	var slots map[string]Session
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
