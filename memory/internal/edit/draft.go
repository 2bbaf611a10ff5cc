package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// What a Draft has when it does not say.
const (
	DefaultType       = "note"
	DefaultConfidence = 0.5
)

// Limits of a Draft.
const (
	maxName = 4 << 10 // a type or a subject
	maxText = 256 << 10
)

// Draft is memory.Draft, which describes the fields.
type Draft struct {
	Type, Subject     string
	Insight, Evidence string
	Confidence        float64
	Anchors           []string
	Supersedes        string
	Files             []string
	Scope             record.Scope
	Pinned            bool
	Origin            string
	Created           time.Time
	Session           string
}

// A checked draft is fit to be stored.
type checked struct {
	Draft
	places places
	notes  []string
	err    error
}

func (w Writer) check(d Draft) (c checked) {
	d.Type, d.Scope = cmp.Or(strings.TrimSpace(d.Type), DefaultType), cmp.Or(d.Scope, record.Project)
	c.notes, c.err = clean(field{"type", &d.Type, maxName}, field{"subject", &d.Subject, maxName}, field{"insight", &d.Insight, maxText},
		field{"evidence", &d.Evidence, maxText}, field{"origin", &d.Origin, maxName}, field{"session", &d.Session, maxName})
	switch c.Draft = d; {
	case c.err != nil:
	case d.Subject == "" || d.Insight == "":
		missing := map[bool]string{true: "subject", false: "insight"}[d.Subject == ""]
		c.err = &term.Problem{What: "the " + missing + " is missing", Next: `give both: --subject "a few words" --insight "what to know, and why"`}
	case !(d.Confidence >= 0 && d.Confidence <= 1):
		c.err = &term.Problem{What: fmt.Sprintf("the confidence is %v, but must be from 0 to 1", d.Confidence), Next: "give one such as: --confidence 0.8"}
	case !slices.Contains(scopes(), d.Scope):
		c.err = &term.Problem{What: fmt.Sprintf("%q is no scope", d.Scope), Next: "give project, private or user"}
	case d.Scope != record.User && w.project.Root == "":
		c.err = NoProject()
	default:
		c.places, c.err = w.places(d.Scope, d.Anchors, d.Files, d.Origin != "")
		if d.Origin == "" && d.Scope != record.User {
			c.notes = append(c.notes, w.absentNotes(c.places.files)...)
		}
	}
	return c
}

type field struct {
	name  string
	text  *string
	limit int
}

// clean trims and masks what a writer gave.
func clean(fields ...field) (notes []string, err error) {
	for _, f := range fields {
		text := strings.ToValidUTF8(strings.TrimSpace(*f.text), "\uFFFD")
		if len(text) > f.limit {
			return nil, tooLong("the "+f.name, len(text), f.limit)
		}
		if *f.text = secret.Mask(text); *f.text != text {
			notes = []string{"a secret in the text was stored as " + secret.Placeholder}
		}
	}
	return notes, nil
}
