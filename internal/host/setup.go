package host

import (
	"cmp"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

// Known says how a value is known.
type Known string

// The ways, the most telling first.
const (
	// Running is what a live session reported.
	Running Known = "running"
	// Environment is a variable of this process.
	Environment Known = "environment"
	// Configured is what a file says, which a session may have overridden.
	Configured Known = "configured"
)

// Value is a setting and its source. The zero Value is one that nothing sets.
// Its text may come from a repository, and is not scrubbed.
type Value struct {
	Text   string `json:"value"`
	Source Known  `json:"source"`
}

// Value returns text as known in this way.
func (k Known) Value(text string) Value {
	if text = strings.TrimSpace(text); text == "" {
		return Value{}
	}
	return Value{text, k}
}

// Plain is the text, fit for a row of the check, or else unset.
func (v Value) Plain(unset string) string {
	const maxCells = 60
	return cmp.Or(term.Cut(term.Scrub(v.Text), maxCells), unset)
}

// Marked is Plain, but never lets what a file says pass for what is running.
func (v Value) Marked(unset string) string {
	if v.Source == Configured {
		return v.Plain(unset) + " (configured)"
	}
	return v.Plain(unset)
}

// Program is a host's command-line program.
type Program struct {
	Installed bool `json:"installed"`
	// Version is empty when it could not be learned, and Latest unless a newer one is known.
	Version string `json:"version"`
	Latest  string `json:"latest"`
}

// Release is the version, with an arrow to any newer one.
func (p Program) Release() string {
	if p.Latest != "" {
		return p.Version + " → " + p.Latest
	}
	return cmp.Or(p.Version, "unknown")
}
