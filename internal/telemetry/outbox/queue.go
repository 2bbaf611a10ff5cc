package outbox

import (
	"bytes"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/telemetry/consent"
)

// Queue is what waits to be sent, oldest first.
type Queue struct {
	Entries []Entry
	// Void counts the lines that will never be sent: unreadable, or from before the yes.
	Void int

	file journal
}

// ReadQueue needs no lock, unless the queue is then changed.
func ReadQueue(dirs project.Dirs, standing *consent.Standing) (Queue, error) {
	file := queueIn(dirs)
	entries, void, err := file.read()
	// The Node plugin's disable leaves our queue, and its enable must not set that free.
	current := slices.DeleteFunc(entries, func(entry Entry) bool { return !standing.Covers(entry.Term) })
	return Queue{Entries: current, Void: void + len(entries) - len(current), file: file}, err
}

// Bytes is the size of the entries on disk.
func (q *Queue) Bytes() int {
	total := 0
	for _, entry := range q.Entries {
		total += len(entry.line) + len("\n")
	}
	return total
}

// Remove takes out those of done that are still there, and the void lines. It
// never puts an entry back, so it cannot undo a refusal. The caller holds the consent lock.
func (q *Queue) Remove(done []Entry) error {
	for _, gone := range done {
		if i := slices.IndexFunc(q.Entries, func(entry Entry) bool { return bytes.Equal(entry.line, gone.line) }); i >= 0 {
			q.Entries = slices.Delete(q.Entries, i, i+1)
		}
	}
	lines := make([][]byte, len(q.Entries))
	for i, entry := range q.Entries {
		lines[i] = entry.line
	}
	return q.file.write(lines)
}
