package index

import (
	"cmp"
	"errors"
	"strconv"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/anchor/watch"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// Unanchored is the freshness of a learning that is tied to no code.
const Unanchored anchor.State = "unanchored"

// Key stands for a learning's id, which may be of any length.
type Key uint64

func keyOf(id string, users bool) Key { return Key(xxhash.Sum64String(id)).of(users) }

// of sets the user's learnings apart, so that no line of a repository can revise one.
func (k Key) of(users bool) Key {
	if users {
		return ^k
	}
	return k
}

// Shown is the key in a session's state for a learning that the model has in its context.
func (k Key) Shown() string { return "learning:" + strconv.FormatUint(uint64(k), 36) }

// Recalled is the key for a learning that the model was given with a file that it names.
func (k Key) Recalled() string { return "recalled:" + strconv.FormatUint(uint64(k), 36) }

// Entry is a learning on its way to a reader. Secrets in it are masked, but it is not scrubbed.
type Entry struct {
	ID, Type, Subject, Insight, Evidence string
	Confidence                           float64
	// Files are all that the learning names.
	Files []string
	// Expires is zero for a learning that does not.
	Created, Revised, Expires time.Time
	Scope                     record.Scope
	Pinned                    bool
	// Origin says where an imported or a self-made learning is from.
	Origin string

	Key   Key
	State State
	// Freshness is the worst state among Anchors, or Unanchored; unless those stand, and one of Names does not.
	Freshness anchor.State
	Anchors   []anchor.Result
	// Names are the paths and identifiers that it names, which are watched for their existence.
	Names []watch.Result

	row      row
	learning record.Learning
	line     []byte
	moves    []Move
}

// entry reads a learning as it is in this checkout.
func (m *Memory) entry(doc int, r row) (Entry, bool) {
	l, line, ok := m.here(doc, r)
	if !ok || r.is(forgotten) {
		return Entry{}, false
	}
	return m.entryOf(r, l, line), true
}

func (m *Memory) entryOf(r row, l record.Learning, line []byte) Entry {
	s := m.check(l)
	e := Entry{
		ID: l.ID, Type: secret.Mask(l.Type), Subject: secret.Mask(l.Subject),
		Insight: secret.Mask(l.Insight), Evidence: secret.Mask(l.Evidence),
		Confidence: l.Confidence, Files: filesOf(l), Created: l.Created, Revised: l.Revised,
		Scope: r.scope(), Pinned: l.Pinned, Origin: secret.Mask(l.Origin),
		Key: r.key, State: m.state(r), Freshness: s.freshness, Anchors: s.results, row: r, learning: l, line: line,
	}
	for i, file := range e.Files {
		e.Files[i] = secret.Mask(file)
	}
	if !r.is(lasting | watched) {
		e.Expires = l.Expires
	}
	if e.State == Active && m.elsewhere(s) {
		e.State, e.Freshness = Elsewhere, anchor.Unknown
	}
	if r.is(watched) {
		m.addNames(&e)
	}
	for i, a := range s.anchors {
		place := &e.Anchors[i].Place
		place.Path = secret.Mask(place.Path)
		if from := secret.Mask(a.Path); from != place.Path {
			e.moves = append(e.moves, Move{From: cleanPath(from), To: place.Path})
		}
	}
	return e
}

// Stale reports whether code that the learning is anchored to has changed or is gone, or something that it names is gone.
func (e Entry) Stale() bool { return e.Freshness.Stale() }

// Record returns the learning's line with all its fields, for a script: strings are masked and then
// put through clean, older dialects' fields are given their usual names too, and what we found is added.
func (e Entry) Record(clean func(string) string) (store.Object, error) {
	fields, err := record.WholeRecord(record.Masked(e.line), clean)
	if err != nil {
		return nil, err
	}
	fields.Delete(record.PrivateKey)
	err = errors.Join(
		fields.Set("id", clean(e.ID)), fields.Set("type", clean(e.Kind())),
		fields.Set("subject", clean(e.Subject)), fields.Set("insight", clean(e.Insight)), fields.Set("confidence", e.Confidence),
		fields.Set("freshness", e.Freshness), fields.Set("state", e.State), fields.Set("scope", e.Scope), fields.Set("pinned", e.Pinned))
	if gone := e.Gone(); gone != nil {
		for i := range gone {
			gone[i] = clean(gone[i])
		}
		err = errors.Join(err, fields.Set("missing", gone))
	}
	return fields, err
}

// Kind is the type, for a reader.
func (e Entry) Kind() string { return cmp.Or(e.Type, "unknown") }

// Title is what a learning is called: its subject, or else its id, if that is not one that we made.
func (e Entry) Title() string {
	if e.learning.Unnamed {
		return cmp.Or(e.Subject, e.Insight, e.ID)
	}
	return cmp.Or(e.Subject, e.ID)
}
