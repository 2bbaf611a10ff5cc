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
	// Symbol names the definition that the lines are, if they were chosen so.
	Symbol string `json:"symbol,omitempty"`
}

// Anchor is a place and the fingerprints of what stood there. The newest that it has decides.
type Anchor struct {
	Place
	// Fingerprint is by version 1 of the lexer, which is all that the first release reads.
	Fingerprint  string `json:"fingerprint,omitempty"`
	Fingerprint2 string `json:"fingerprint2,omitempty"`
}

func (a Anchor) fingerprint() (fingerprint, bool) {
	if f, ok := parseFingerprint(a.Fingerprint2); ok {
		return f, true
	}
	return parseFingerprint(a.Fingerprint)
}

// String gives the form that ParsePlace reads.
func (p Place) String() string {
	switch {
	case p.Start == 0 && p.Symbol != "":
		return p.Path + "#" + p.Symbol
	case p.Start == 0:
		return p.Path
	case p.End <= p.Start:
		return fmt.Sprintf("%s:%d", p.Path, p.Start)
	}
	return fmt.Sprintf("%s:%d-%d", p.Path, p.Start, p.End)
}

// ParsePlace reads PATH, PATH:12, PATH:12-20 or PATH#SYMBOL. A line may be written L12, and after a "#".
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
	end, errEnd := lineNumber(last)
	switch {
	case err != nil, errEnd != nil && last != "" && text[cut] == '#':
		return named(text), nil //nolint:nilerr // what is no number is part of a name
	case errEnd != nil || start < 1 || end < start:
		return Place{}, fmt.Errorf("%q names no lines: they count from 1, and the first comes first, as in %s:12-20", text, text[:cut])
	}
	return Place{Path: text[:cut], Start: start, End: end}, nil
}

// named cuts at the first "#" that is not plainly part of the path, as in c#/a.cs or C#.md.
func named(text string) Place {
	for i := 1; i < len(text)-1; i++ {
		if text[i] == '#' && strings.IndexByte(`/\.`, text[i+1]) < 0 {
			return Place{Path: text[:i], Symbol: text[i+1:]}
		}
	}
	return Place{Path: text}
}

func lineNumber(text string) (int, error) { return strconv.Atoi(strings.TrimLeft(text, "Ll")) }
