package record

import (
	"bytes"
	"errors"
	"iter"
	"strings"
	"unsafe"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// Reasons for which a line is no record.
var (
	errMergeMarker = errors.New("a merge conflict marker")
	errNotObject   = errors.New("not a JSON object")
	errNotJSON     = errors.New("not one whole JSON object")
	errArray       = errors.New("a JSON array, where each record needs a line of its own")
	errLoneCR      = errors.New("several lines that end in CR, where LF is needed")
	errTooLong     = errors.New("longer than 1 MiB")
)

// objectOn returns the JSON object that is the whole of a line.
func objectOn(line []byte) (value, error) {
	if err := checkObject(line); err != nil {
		return "", err
	}
	return value(trimLine(line)), nil
}

func checkObject(line []byte) error {
	switch line = trimLine(line); {
	case bytes.HasPrefix(line, []byte("{")) && json.Valid(line):
		return nil
	case bytes.Contains(line, []byte("}\r{")):
		return errLoneCR
	case bytes.HasPrefix(line, []byte("{")):
		return errNotJSON
	case bytes.HasPrefix(line, []byte("[{")) || string(line) == "[":
		return errArray
	case len(line) >= 7 && strings.IndexByte("<=>|", line[0]) >= 0 && bytes.Count(line[:7], line[:1]) == 7:
		return errMergeMarker
	}
	return errNotObject
}

// borrowed is for a look at every line of a ledger, where copies would double the memory that it takes.
func borrowed(line []byte) string { return unsafe.String(unsafe.SliceData(line), len(line)) }

// trimLine also drops the byte-order mark that joining two files leaves inside one.
func trimLine(line []byte) []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
}

// members gives an object's keys, in lower case, with their values.
func (v value) members() iter.Seq2[string, value] {
	return func(yield func(string, value) bool) {
		for key, member := range store.Value(v).Members() {
			if !yield(strings.ToLower(key), value(member)) {
				return
			}
		}
	}
}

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
