// Package finding describes one thing that the session check wants fixed.
package finding

import (
	"errors"
	"fmt"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Severity says how much a finding matters. A start shows errors and warnings.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Advice  Severity = "advice"
)

// Finding is what is wrong, and what mends it.
type Finding struct {
	// ID names the kind of finding, and never changes: check.ignore lists it.
	ID       string   `json:"id"`
	Severity Severity `json:"severity"`
	Text     string   `json:"text"`
	Fix      string   `json:"fix"`
	// Upkeep is true where nothing in a session is broken, so that a start tells of it only once.
	Upkeep bool `json:"-"`
}

func (f Finding) String() string { return f.Text + " (" + f.Fix + ")" }

// Folded lets the first of the findings that share an id and a fix stand for them all.
func Folded(findings []Finding) []Finding {
	type kind struct{ id, fix string }
	var folded []Finding
	count := map[kind]int{}
	for _, f := range findings {
		if count[kind{f.ID, f.Fix}]++; count[kind{f.ID, f.Fix}] == 1 {
			folded = append(folded, f)
		}
	}
	for i, f := range folded {
		if more := count[kind{f.ID, f.Fix}] - 1; more > 0 {
			folded[i].Text += fmt.Sprintf(", and %d more like it", more)
		}
	}
	return folded
}

// Unreadable is the finding for a file, or a line of one, that err names.
func Unreadable(id string, severity Severity, err error) Finding {
	found := Finding{ID: id, Severity: severity, Text: err.Error(), Fix: "make it a readable file, or remove it"}
	switch failed, isFile := errors.AsType[*store.FileError](err); {
	case errors.Is(err, store.ErrTooLarge):
		found.Fix = "shorten the file"
	case errors.Is(err, project.ErrOutside):
		found.Fix = "put a copy in place of the link"
	case isFile && failed.Line > 0:
		found.Fix = "correct that line"
	}
	return found
}

// Pressing reports whether the finding is more than advice.
func (f Finding) Pressing() bool { return f.Severity != Advice }
