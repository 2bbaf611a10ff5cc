// Package finding describes one thing that the session check wants fixed.
package finding

import (
	"errors"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/store"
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
}

func (f Finding) String() string { return f.Text + " (" + f.Fix + ")" }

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
