package outbox

import (
	"bytes"

	"github.com/goccy/go-json"
	"github.com/google/uuid"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/telemetry"
)

// maxRecords bounds the queue and the history. The oldest go first.
const maxRecords = 500

// Entry is one line of the queue or the history. Only its Record is ever sent.
type Entry struct {
	// Term is the consent under which the record was made.
	Term    string           `json:"term"`
	Session string           `json:"session"`
	Record  telemetry.Record `json:"record"`

	line []byte
}

// journal is the path of a bounded JSONL file. Its writers hold the consent lock.
type journal string

func (j journal) lines() ([][]byte, error) {
	raw, err := store.ReadFile(string(j), store.MaxConfig)
	if store.Missing(err) {
		return nil, nil
	}
	text, _ := store.Decode(raw)
	var lines [][]byte
	for line := range bytes.Lines(text) {
		if line = bytes.TrimSpace(line); len(line) > 0 {
			lines = append(lines, line)
		}
	}
	return lines, err
}

// read skips a line that holds no record, and counts it.
func (j journal) read() (entries []Entry, unreadable int, err error) {
	lines, err := j.lines()
	for _, line := range lines {
		entry := Entry{line: line}
		if json.Unmarshal(line, &entry) != nil || uuid.Validate(entry.Record.ID) != nil {
			unreadable++
			continue
		}
		entries = append(entries, entry)
	}
	return entries, unreadable, err
}

func (j journal) add(line []byte) error {
	lines, err := j.lines()
	if err != nil {
		return err
	}
	return j.write(append(lines[max(0, len(lines)+1-maxRecords):], line))
}

// write leaves no file for no lines.
func (j journal) write(lines [][]byte) error {
	if len(lines) == 0 {
		return store.Remove(string(j))
	}
	return store.WriteVolatile(string(j), store.Private, append(bytes.Join(lines, []byte("\n")), '\n'))
}
