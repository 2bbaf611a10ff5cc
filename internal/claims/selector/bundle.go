// Package selector is the form in which Hibi stores one side of a claim. It converts
// that form to the quote that package anchor judges, and a span of text to that form.
package selector

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims/glob"
)

// Bundle is one side of a claim: a file, and ways to find a span in it.
type Bundle struct {
	File      string     `json:"file"`
	Selectors []Selector `json:"selectors"`
}

// The kinds of selector. A syntax tree's is never written: it stays until its bundle is replaced.
const (
	quoteKind    = "text-quote"
	positionKind = "text-position"
	treeKind     = "ast-node"
	valueKind    = "value"
	markerKind   = "inline-id"
	pathKind     = "path"
	globKind     = "glob"
)

// Selector has the fields of every kind.
type Selector struct {
	Kind           string `json:"kind"`
	Exact          string `json:"exact,omitempty"`
	Prefix         string `json:"prefix,omitempty"`
	Suffix         string `json:"suffix,omitempty"`
	Start          Number `json:"start,omitempty"`
	End            Number `json:"end,omitempty"`
	Language       string `json:"language,omitempty"`
	NodeType       string `json:"nodeType,omitempty"`
	StructuralHash string `json:"structuralHash,omitempty"`
	SemanticHash   string `json:"semanticHash,omitempty"`
	NodeKind       string `json:"nodeKind,omitempty"`
	Value          string `json:"value,omitempty"`
	ID             string `json:"id,omitempty"`
	Path           string `json:"path,omitempty"`
	Glob           string `json:"glob,omitempty"`
}

// Number is a line or an offset. It may be written in quotes, or as 12.0.
type Number int

// UnmarshalJSON refuses anything that is not a whole number.
func (n *Number) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	whole, err := strconv.Atoi(strings.TrimSuffix(strings.Trim(string(text), `" `), ".0"))
	if err != nil {
		return fmt.Errorf("%.40s is not a whole number", text)
	}
	*n = Number(whole)
	return nil
}

// MarshalJSON writes the fields that the kind requires even when they are empty.
func (s Selector) MarshalJSON() ([]byte, error) {
	switch s.Kind {
	case quoteKind:
		return store.Marshal(struct {
			Kind   string `json:"kind"`
			Exact  string `json:"exact"`
			Prefix string `json:"prefix"`
			Suffix string `json:"suffix"`
		}{s.Kind, s.Exact, s.Prefix, s.Suffix})
	case positionKind:
		return fmt.Appendf(nil, `{"kind":%q,"start":%d,"end":%d}`, s.Kind, s.Start, s.End), nil
	}
	type plain Selector
	return store.Marshal(plain(s))
}

// Settle puts each kind in its one spelling, and refuses what cannot be right.
func (b Bundle) Settle() error {
	if b.File == "" || len(b.Selectors) == 0 {
		return errors.New(`each side of "anchor" needs a "file" and "selectors"`)
	}
	kinds := []string{quoteKind, positionKind, treeKind, valueKind, markerKind, pathKind, globKind}
	for i, s := range b.Selectors {
		if b.Selectors[i].Kind = cmp.Or(strings.ToLower(strings.TrimSpace(s.Kind)), quoteKind); !slices.Contains(kinds, b.Selectors[i].Kind) {
			return fmt.Errorf("a selector's kind is %q, but must be one of: %s", s.Kind, strings.Join(kinds, ", "))
		}
		if err := glob.Check(s.Glob); err != nil {
			return err
		}
	}
	return nil
}

// OfPath points at a file or a folder, for navigation only.
func OfPath(path string) Bundle { return Bundle{path, []Selector{{Kind: pathKind, Path: path}}} }

// OfGlob is OfPath for a glob.
func OfGlob(pattern string) Bundle {
	return Bundle{pattern, []Selector{{Kind: globKind, Glob: pattern}}}
}

func (b Bundle) selector(kind string) (Selector, bool) {
	for _, s := range b.Selectors {
		if s.Kind == kind {
			return s, true
		}
	}
	return Selector{}, false
}

// Text returns the span as it was recorded, or "" for a bundle that only points at files.
func (b Bundle) Text() string {
	s, _ := b.selector(quoteKind)
	return s.Exact
}

// Glob returns the glob of a bundle that points at many files.
func (b Bundle) Glob() (string, bool) {
	s, ok := b.selector(globKind)
	return s.Glob, ok
}

// Marker returns the id of the author's "hibi:claim id=…" beside the span, or "".
func (b Bundle) Marker() string {
	s, _ := b.selector(markerKind)
	return s.ID
}

// Position returns where the span started, in UTF-16 units.
func (b Bundle) Position() (int, bool) {
	s, ok := b.selector(positionKind)
	return int(s.Start), ok
}

// Quote returns the span with its context, unless the bundle only points at files.
func (b Bundle) Quote() (anchor.Quote, bool) {
	s, ok := b.selector(quoteKind)
	return anchor.Quote{Prefix: strings.TrimPrefix(s.Prefix, "\ufeff"), Exact: s.Exact, Suffix: s.Suffix}, ok
}

// contextUnits is how much text is kept on each side of a quote.
const contextUnits = 48

// OfSpan records the bytes from start to end of a file's text. Marker may be empty.
// The context stops short of any secret.
func OfSpan(path string, file *Ruler, start, end int, code bool, marker string) (Bundle, error) {
	const mostBytes = 4 * contextUnits
	text := file.Text
	from, to, err := clearAround(text, start, end)
	if err != nil {
		return Bundle{}, err
	}
	before, after := []rune(text[max(from, start-mostBytes):start]), []rune(text[end:min(to, end+mostBytes)])
	before, after = before[max(0, len(before)-contextUnits):], after[:min(len(after), contextUnits)]
	for Units(string(before)) > contextUnits {
		before = before[1:]
	}
	for Units(string(after)) > contextUnits {
		after = after[:len(after)-1]
	}
	b := Bundle{path, []Selector{
		{Kind: quoteKind, Exact: text[start:end], Prefix: string(before), Suffix: string(after)},
		{Kind: positionKind, Start: Number(file.Units(start)), End: Number(file.Units(end))},
	}}
	if value, certain := valueOf(path, text, start, end); certain && code {
		b.Selectors = append(b.Selectors, value)
	}
	if marker != "" {
		b.Selectors = append(b.Selectors, Selector{Kind: markerKind, ID: marker})
	}
	return b, nil
}
