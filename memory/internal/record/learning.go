package record

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/yesno"
)

// Floor is the confidence that a learning must exceed to be shown.
const Floor = 0.3

// What can be wrong with a record that is read all the same.
var (
	errQuotedConfidence = errors.New("confidence is in quotes, and was read as a number")
	errBadConfidence    = errors.New("confidence must be a number from 0 to 1, so the learning is not shown")
	errBadExpiry        = errors.New("expires_at is not a date such as 2026-01-31, so the learning never expires")
)

// Learning is one line of the learnings ledger, in whichever dialect it was written.
// Its text is as the file has it: neither scrubbed nor masked.
type Learning struct {
	// ID is masked. It is made from the content where the line has none, so a rewrite must store it.
	ID                  string
	Type, Subject       string
	Insight, Evidence   string
	Confidence          float64
	FilePaths           []string
	Created, Expires    time.Time
	Reinforced, Revised time.Time // Reinforced is the first of the recency fields, or else Created
	// Anchors is the JSON array under "anchors", or nil.
	Anchors json.RawMessage
	// Origin says where an imported or a self-made learning is from.
	Origin string
	Pinned bool
	// Unnamed is true when the line has no id.
	Unnamed bool
	// Flaw says which field was not as it should be, or is nil.
	Flaw error

	lineage, watches value
	traits           Traits
}

// ParseLearning reads one line. The error says, in a few words, why it is no record.
func ParseLearning(line []byte) (Learning, error) { return Glance(bytes.Clone(line)) }

// Glance is ParseLearning without a copy: the learning's strings are the line's own bytes, and must not outlast them.
func Glance(line []byte) (Learning, error) {
	if err := checkObject(line); err != nil {
		return Learning{}, err
	}
	var raw learningFields
	for key, written := range value(borrowed(trimLine(line))).members() {
		if field := raw.named(key); field != nil {
			*field = written
		}
	}
	return raw.learning(), nil
}

func (f *learningFields) learning() Learning {
	l := Learning{
		ID: secret.Mask(f.id.name()), Type: f.kind.text(), Subject: firstText(f.subject[:]...),
		Insight: firstText(f.insight[:]...), Evidence: f.evidence.prose(),
		FilePaths: append(f.files[0].texts(), f.files[1].texts()...),
		Created:   f.created.time(), Expires: f.expires.time(), Revised: f.revised.time(),
	}
	l.Reinforced = cmp.Or(firstTime(f.recency[:]...), l.Created)
	if len(f.anchors) > len("[]") && store.Value(f.anchors).IsArray() {
		l.Anchors = json.RawMessage(f.anchors)
	}
	if len(f.watches) > len("[]") && store.Value(f.watches).IsArray() {
		l.watches = f.watches
	}
	l.Origin, l.Pinned, l.lineage = f.origin.text(), yesno.Yes(cmp.Or(f.pinned.text(), string(f.pinned))), f.lineage
	l.traits = Traits{
		private: f.private == "true", archived: !f.archiveReason.absent(),
		spare: l.ID != "" && f.mergedInto.name() == l.ID, Stub: !f.archivedAt.absent() && f.archiveReason.absent() && l.Insight == "",
	}
	l.Confidence, l.Flaw = readConfidence(f.confidence)
	if l.Flaw == nil && l.Expires.IsZero() && !f.expires.absent() {
		l.Flaw = errBadExpiry
	}
	if l.Unnamed = l.ID == ""; l.Unnamed {
		l.ID = l.contentID()
	}
	return l
}

func readConfidence(written value) (float64, error) {
	confidence, quoted, ok := written.number()
	switch {
	case !ok || confidence > 1:
		return 0, errBadConfidence
	case quoted:
		return max(0, confidence), errQuotedConfidence
	}
	return max(0, confidence), nil
}

// contentID is the same for the journal's copy, in which secrets are masked.
func (l Learning) contentID() string {
	content := fmt.Sprintf("%q %q %q %q %d", l.Type, secret.Mask(l.Subject), secret.Mask(l.Insight), secret.Mask(l.Evidence), l.Created.UnixMilli())
	return fmt.Sprintf("%016x", xxhash.Sum64String(content))
}

// Forgotten reports whether the record is a tombstone: an id with no confidence and no text.
func (l Learning) Forgotten() bool {
	return l.Confidence == 0 && l.Subject == "" && l.Insight == "" && l.Flaw == nil
}

// learningFields are a line's fields. Where dialects have several names for one, the first that is set counts.
type learningFields struct {
	id, kind, evidence, confidence, anchors   value
	created, expires, revised                 value
	origin, pinned, private, lineage, watches value
	archivedAt, archiveReason, mergedInto     value
	subject, files                            [2]value
	recency                                   [4]value
	insight                                   [7]value
}

func (f *learningFields) named(key string) *value {
	switch key {
	case "id":
		return &f.id
	case "type":
		return &f.kind
	case "subject":
		return &f.subject[0]
	case "name":
		return &f.subject[1]
	case "insight":
		return &f.insight[0]
	case "description":
		return &f.insight[1]
	case "recommendation":
		return &f.insight[2]
	case "observation":
		return &f.insight[3]
	case "lesson":
		return &f.insight[4]
	case "detail":
		return &f.insight[5]
	case "body":
		return &f.insight[6]
	case "evidence":
		return &f.evidence
	case "confidence":
		return &f.confidence
	case "file_paths":
		return &f.files[0]
	case "files":
		return &f.files[1]
	case WatchesKey:
		return &f.watches
	case "anchors":
		return &f.anchors
	case "created_at":
		return &f.created
	case "expires_at":
		return &f.expires
	case "revised_at":
		return &f.revised
	case "origin":
		return &f.origin
	case "pinned":
		return &f.pinned
	case PrivateKey:
		return &f.private
	case lineageKey:
		return &f.lineage
	case ArchivedAt:
		return &f.archivedAt
	case ArchiveReason:
		return &f.archiveReason
	case MergedInto:
		return &f.mergedInto
	case "last_reinforced":
		return &f.recency[0]
	case "last_accessed":
		return &f.recency[1]
	case "updated_at":
		return &f.recency[2]
	case "last_seen":
		return &f.recency[3]
	}
	return nil
}
