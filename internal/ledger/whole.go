package ledger

import (
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/store"
)

// WholeRecord returns every field of a line, with each string in it, at any depth, put through change.
func WholeRecord(line []byte, change func(string) string) (store.Object, error) {
	rest, err := objectOn(line)
	if err != nil {
		return nil, err
	}
	var changed []byte
	for start := strings.IndexByte(string(rest), '"'); start >= 0; start = strings.IndexByte(string(rest), '"') {
		end := rest.endOfString(start)
		text, err := store.Marshal(change(rest[start:end].text()))
		if err != nil {
			return nil, err
		}
		changed, rest = append(append(changed, rest[:start]...), text...), rest[end:]
	}
	var record store.Object
	err = record.UnmarshalJSON(append(changed, rest...))
	return record, err
}
