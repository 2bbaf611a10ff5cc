package status

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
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
	if err := b.decodeFile(file); err != nil {
		return nil, &store.FileError{Path: path, Err: err}
	}
	b.loaded = maps.Clone(b.sessions)
	return b, nil
}

func (b *Board) decodeFile(file store.Value) error {
	if !file.IsObject() {
		return errors.New("not a JSON object")
	}
	b.topLevel = asWritten(file)
	if found, _ := strconv.ParseFloat(strings.Trim(string(b.written("version")), `"`), 64); found > version {
		return fmt.Errorf("is of version %v, and this program knows up to %d", found, version)
	}
	_ = b.updatedAt.UnmarshalJSON([]byte(b.written("updated_at"))) // the next write mends it
	if sessions := b.written("sessions"); sessions != "" {
		return b.decodeSessions(sessions)
	}
	b.decodeSlots(b.written("agents"))
	return nil
}

// written returns the value of a key at the top of the file, or the empty Value.
func (b *Board) written(name string) store.Value {
	if value, ok := b.topLevel[name].(*store.Value); ok {
		return *value
	}
	return ""
}

func (b *Board) decodeSessions(byAgent store.Value) error {
	var s Session
	fields := s.fields() // made once, since there can be hundreds of records
	wellFormed := byAgent.IsObject() || byAgent == "null"
	for agent, records := range byAgent.Members() {
		wellFormed = wellFormed && (records.IsObject() || records == "null")
		for id, record := range records.Members() {
			s = Session{Agent: agent, ID: id}
			b.records[s.key()] = record
			if fields.Decode(record) == nil && normalise(&s.State) {
				b.put(s)
			}
		}
	}
	if !wellFormed {
		return errors.New(`"sessions" must hold an object for each agent`)
	}
	return nil
}

// decodeSlots reads the oldest files, which have only a slot for each agent.
func (b *Board) decodeSlots(slots store.Value) {
	for agent, slot := range slots.Members() {
		s := Session{Agent: agent, ID: SessionID(agent, "legacy")}
		if s.fields().Decode(slot) == nil && normalise(&s.State) && s.State != Idle {
			b.put(s)
		}
	}
}
