package ledger

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/goccy/go-json"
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
	// ID is made from the content where the line has none, so a rewrite must store it.
	ID                  string
	Type, Subject       string
	Insight, Evidence   string
	Confidence          float64
	SourceSession       string
	FilePaths           []string
	Created, Expires    time.Time
	Reinforced, Revised time.Time // Reinforced is the first of the recency fields, or else Created
	// Anchors is the JSON array under "anchors", or nil.
	Anchors json.RawMessage
	// Flaw says which field was not as it should be, or is nil.
	Flaw error
}

type learningLine struct {
	ID             value `json:"id"`
	Type           value `json:"type"`
	Subject        value `json:"subject"`
	Name           value `json:"name"`
	Insight        value `json:"insight"`
	Description    value `json:"description"`
	Recommendation value `json:"recommendation"`
	Observation    value `json:"observation"`
	Lesson         value `json:"lesson"`
	Detail         value `json:"detail"`
	Body           value `json:"body"`
	Evidence       value `json:"evidence"`
	Confidence     value `json:"confidence"`
	SourceSession  value `json:"source_session"`
	Sessions       value `json:"sessions"`
	FilePaths      value `json:"file_paths"`
	Files          value `json:"files"`
	Anchors        value `json:"anchors"`
	Created        value `json:"created_at"`
	Expires        value `json:"expires_at"`
	Revised        value `json:"revised_at"`
	Reinforced     value `json:"last_reinforced"`
	Accessed       value `json:"last_accessed"`
	Updated        value `json:"updated_at"`
	Seen           value `json:"last_seen"`
}

// ParseLearning reads one line. The error says, in a few words, why it is no record.
func ParseLearning(line []byte) (Learning, error) {
	var raw learningLine
	if err := decodeLine(line, &raw); err != nil {
		return Learning{}, err
	}
	l := Learning{
		ID:            raw.ID.name(),
		Type:          raw.Type.text(),
		Subject:       firstText(raw.Subject, raw.Name),
		Insight:       firstText(raw.Insight, raw.Description, raw.Recommendation, raw.Observation, raw.Lesson, raw.Detail, raw.Body),
		Evidence:      strings.Join(raw.Evidence.texts(), "; "),
		SourceSession: raw.SourceSession.text(),
		FilePaths:     append(raw.FilePaths.texts(), raw.Files.texts()...),
		Created:       raw.Created.time(),
		Expires:       raw.Expires.time(),
		Revised:       raw.Revised.time(),
		Reinforced:    firstTime(raw.Reinforced, raw.Accessed, raw.Updated, raw.Seen, raw.Created),
	}
	if sessions := raw.Sessions.texts(); l.SourceSession == "" && len(sessions) > 0 {
		l.SourceSession = sessions[0]
	}
	if len(raw.Anchors) > len("[]") && raw.Anchors[0] == '[' {
		l.Anchors = json.RawMessage(raw.Anchors)
	}
	l.Confidence, l.Flaw = readConfidence(raw.Confidence)
	if l.Flaw == nil && l.Expires.IsZero() && !raw.Expires.absent() {
		l.Flaw = errBadExpiry
	}
	if l.ID == "" {
		l.ID = l.contentID()
	}
	return l, nil
}

func readConfidence(written value) (float64, error) {
	confidence, quoted, ok := written.number()
	switch {
	case written.absent():
		return 0, nil
	case !ok || confidence > 1:
		return 0, errBadConfidence
	case quoted:
		return max(0, confidence), errQuotedConfidence
	}
	return max(0, confidence), nil
}

func (l Learning) contentID() string {
	content := fmt.Sprintf("%q %q %q %q %d", l.Type, l.Subject, l.Insight, l.Evidence, l.Created.UnixMilli())
	return fmt.Sprintf("%016x", xxhash.Sum64String(content))
}

// Forgotten reports whether the record is a tombstone: an id with no confidence and no text.
func (l Learning) Forgotten() bool {
	return l.Confidence == 0 && l.Subject == "" && l.Insight == "" && l.Flaw == nil
}

// Replaces reports whether l counts in place of a copy with its id on an earlier line.
func (l Learning) Replaces(earlier Learning) bool { return !l.Revised.Before(earlier.Revised) }
