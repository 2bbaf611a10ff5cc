package ledger

import (
	"github.com/sessionorchestrator/session-orchestrator/internal/store"
)

// WholeRecord returns every field of a line, with each string in it, at any depth, put through change.
func WholeRecord(line []byte, change func(string) string) (store.Object, error) {
	object, err := objectOn(line)
	if err != nil {
		return nil, err
	}
	var record store.Object
	err = record.UnmarshalJSON([]byte(store.Value(object).MapStrings(change)))
	return record, err
}
