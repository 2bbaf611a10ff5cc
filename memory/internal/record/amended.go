package record

import (
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// Keys that say what became of a learning.
const (
	SupersededBy  = "_superseded_by"
	ArchivedAt    = "_archived_at"
	ArchiveReason = "_archive_reason"
	MergedInto    = "_merged_into"
	// PrivateKey counts only in the journal. The Node plugin has a "scope", which means something else.
	PrivateKey = "_private"
)

// Amended is a line that is being changed. It keeps the fields that we do not know.
type Amended struct {
	fields store.Object
	err    error // from reading the line, or from Set
}

// Amend starts from a line, or with nil from nothing. It stores the id, since
// one that was made from the content must outlast a new wording.
func Amend(id string, line []byte) *Amended {
	a := &Amended{}
	if line != nil {
		a.err = a.fields.UnmarshalJSON(trimLine(line))
	}
	a.Set("id", id)
	return a
}

// Set takes the key in any case, as the reader does. So do Drop and Has.
func (a *Amended) Set(key string, value any) {
	var encoded []byte
	if text, ok := value.(string); ok { // most are, and need no encoder
		encoded = []byte(store.Quote(text))
	} else {
		var err error
		encoded, err = store.Marshal(value)
		a.err = errors.Join(a.err, err)
	}
	a.put(key, encoded)
}

func (a *Amended) put(key string, encoded json.RawMessage) {
	i := slices.IndexFunc(a.fields, named(key))
	if i < 0 {
		i = len(a.fields)
	}
	a.Drop(key)
	a.fields = slices.Insert(a.fields, i, store.Member{Key: key, Value: encoded})
}

// Drop removes fields.
func (a *Amended) Drop(keys ...string) {
	for _, key := range keys {
		a.fields = slices.DeleteFunc(a.fields, named(key))
	}
}

// Has reports whether there is a field.
func (a *Amended) Has(key string) bool { return slices.ContainsFunc(a.fields, named(key)) }

// take makes some fields as they are in another line.
func (a *Amended) take(from *Amended, keys ...string) {
	for _, key := range keys {
		if i := slices.IndexFunc(from.fields, named(key)); i >= 0 {
			a.put(key, from.fields[i].Value)
		} else {
			a.Drop(key)
		}
	}
}

func named(key string) func(store.Member) bool {
	return func(field store.Member) bool { return strings.EqualFold(field.Key, key) }
}

// SetTime drops the field for the zero time.
func (a *Amended) SetTime(key string, t time.Time) {
	if t.IsZero() {
		a.Drop(key)
		return
	}
	a.Set(key, store.FormatTime(t))
}

// SetConfidence rounds, so that 0.5 + 0.15 + 0.15 is written as 0.8. It returns what it set.
func (a *Amended) SetConfidence(confidence float64) float64 {
	confidence = math.Round(min(1, max(0, confidence))*1e6) / 1e6
	a.Set("confidence", confidence)
	return confidence
}

// Line returns the line, with its secrets masked.
func (a *Amended) Line() ([]byte, error) {
	line, err := a.fields.MarshalJSON()
	return Masked(line), errors.Join(a.err, err)
}
