package edit

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// An amended is a line that is being changed. It keeps the fields that we do not know.
type amended struct {
	id      string
	revised time.Time
	isNew   bool
	fields  store.Object
	err     error // the first from set
}

func newRecord(id string) *amended {
	r := &amended{id: id, isNew: true}
	r.set("id", id)
	return r
}

func parseRecord(l record.Learning, line []byte) (*amended, error) {
	r := &amended{id: l.ID, revised: l.Revised}
	if err := r.fields.UnmarshalJSON(line); err != nil {
		return nil, &term.Problem{What: fmt.Sprintf("the learning %s changed while it was being read", l.ID), Next: "try again", Err: err}
	}
	r.set("id", l.ID) // an id that was made from the content must outlast a new wording
	return r, nil
}

// set and drop also take the key in another case, as the reader does.
func (r *amended) set(key string, value any) {
	for i, field := range r.fields {
		if strings.EqualFold(field.Key, key) {
			r.fields[i].Key = key
			r.fields = append(r.fields[:i+1], slices.DeleteFunc(r.fields[i+1:], named(key))...)
			break
		}
	}
	r.err = errors.Join(r.err, r.fields.Set(key, value))
}

func (r *amended) drop(key string) { r.fields = slices.DeleteFunc(r.fields, named(key)) }

func (r *amended) has(key string) bool { return slices.ContainsFunc(r.fields, named(key)) }

func named(key string) func(store.Member) bool {
	return func(field store.Member) bool { return strings.EqualFold(field.Key, key) }
}

func (r *amended) setTime(key string, t time.Time) { r.set(key, store.FormatTime(t)) }

// setConfidence rounds, so that 0.5 + 0.15 + 0.15 is written as 0.8. It returns what it set.
func (r *amended) setConfidence(confidence float64) float64 {
	confidence = math.Round(min(1, max(0, confidence))*1e6) / 1e6
	r.set("confidence", confidence)
	return confidence
}

// stamped returns the line as a new revision, which counts even
// where the last one was made by a clock that ran ahead.
func (r *amended) stamped(now time.Time) ([]byte, error) {
	if r.revised.After(now) {
		now = r.revised.Add(time.Millisecond)
	}
	r.setTime("revised_at", now)
	line, err := r.line()
	if len(line) > maxRecord {
		return nil, tooLong("the learning", len(line), maxRecord)
	}
	return line, err
}

// maxRecord leaves room in a line for what the archive adds.
const maxRecord = store.MaxLine - 1<<10

func (r *amended) line() ([]byte, error) {
	line, err := r.fields.MarshalJSON()
	return masked(line), errors.Join(r.err, err)
}

// masked returns a line with the secrets in its strings masked. One that has none is returned as it is.
func masked(line []byte) []byte {
	value, valid := store.ParseValue(line)
	if !valid {
		return []byte(secret.Mask(string(line)))
	}
	found := false
	clean := value.MapStrings(func(text string) string {
		found = found || secret.Contains(text)
		return secret.Mask(text)
	})
	if !found {
		return line
	}
	return []byte(clean)
}

func tooLong(what string, size, limit int) error {
	return &term.Problem{
		What: fmt.Sprintf("%s is too long: %d bytes, and the limit is %d", what, size, limit),
		Next: "say it in a few sentences, and point to the rest with --anchor",
	}
}
