// Package anchor ties a note to the content of a file, and later says what became of it.
//
// Content is compared as tokens, so formatting and comments do not count, and neither do
// times or commits. It is stored in two forms: an Anchor keeps only hashes of its tokens, and a
// Quote keeps its text. Both are read into a trace, which gives the verdict.
package anchor

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// State is what became of anchored content.
type State string

// The states, from best to worst.
const (
	Unchanged State = "unchanged"
	Moved     State = "moved"     // the same tokens, on other lines or in a renamed file
	Unknown   State = "unknown"   // an Anchor has no fingerprint, or its file cannot be read
	Ambiguous State = "ambiguous" // a Quote stands in two places that its context cannot tell apart
	Changed   State = "changed"
	Missing   State = "missing"
)

// Fresh reports whether the content is known to stand.
func (s State) Fresh() bool { return s == Unchanged || s == Moved }

// Stale reports whether the content is known to be changed or gone.
func (s State) Stale() bool { return s == Changed || s == Missing }

// Worse returns the worse of two states.
func Worse(a, b State) State {
	order := []State{Unchanged, Moved, Unknown, Ambiguous, Changed, Missing}
	if slices.Index(order, b) > slices.Index(order, a) {
		return b
	}
	return a
}

// Place is a file of the project, or some of its lines.
type Place struct {
	Path string `json:"path"` // slash-separated, from the project's root
	// Start and End are the first and the last line, or zero for the whole file.
	Start int `json:"start,omitempty"`
	End   int `json:"end,omitempty"`
}

// Anchor is a place and the fingerprint of what stood there.
type Anchor struct {
	Place
	Fingerprint string `json:"fingerprint,omitempty"`
}

// String gives the form that ParsePlace reads.
func (p Place) String() string {
	switch {
	case p.Start == 0:
		return p.Path
	case p.End <= p.Start:
		return fmt.Sprintf("%s:%d", p.Path, p.Start)
	}
	return fmt.Sprintf("%s:%d-%d", p.Path, p.Start, p.End)
}

// ParsePlace reads PATH, PATH:12 or PATH:12-20. A line may be written L12, and after a "#".
// The path is returned as it was given.
func ParsePlace(text string) (Place, error) {
	cut := strings.LastIndexAny(text, ":#")
	if cut < 0 {
		return Place{Path: text}, nil
	}
	first, last, isRange := strings.Cut(text[cut+1:], "-")
	if !isRange {
		last = first
	}
	start, err := lineNumber(first)
	if err != nil {
		return Place{Path: text}, nil //nolint:nilerr // the colon is part of the name
	}
	end, err := lineNumber(last)
	if err != nil || start < 1 || end < start {
		return Place{}, fmt.Errorf("%q names no lines: they count from 1, and the first comes first, as in %s:12-20", text, text[:cut])
	}
	return Place{text[:cut], start, end}, nil
}

func lineNumber(text string) (int, error) { return strconv.Atoi(strings.TrimLeft(text, "Ll")) }
