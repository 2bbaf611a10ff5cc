package claims

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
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

func (b Bundle) validate() error {
	if b.File == "" || len(b.Selectors) == 0 {
		return errors.New(`each side of "anchor" needs a "file" and "selectors"`)
	}
	for i := range b.Selectors {
		err := choose("a selector's kind", &b.Selectors[i].Kind, quoteKind, positionKind, treeKind, valueKind, markerKind, pathKind, globKind)
		if err != nil {
			return err
		}
	}
	return nil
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

func (b Bundle) quote() (anchor.Quote, bool) {
	s, ok := b.selector(quoteKind)
	q := anchor.Quote{Prefix: strings.TrimPrefix(s.Prefix, "\ufeff"), Exact: s.Exact, Suffix: s.Suffix, Start: -1}
	if position, ok := b.selector(positionKind); ok {
		q.Start = int(position.Start)
	}
	return q, ok
}

// contextUnits is how much text is kept on each side of a quote.
const contextUnits = 48

// bundle records the bytes from start to end of the text.
func (f *file) bundle(start, end int) Bundle {
	const mostBytes = 4 * contextUnits
	text := f.Text
	before, after := []rune(text[max(0, start-mostBytes):start]), []rune(text[end:min(len(text), end+mostBytes)])
	before, after = before[max(0, len(before)-contextUnits):], after[:min(len(after), contextUnits)]
	for anchor.Units(string(before)) > contextUnits {
		before = before[1:]
	}
	for anchor.Units(string(after)) > contextUnits {
		after = after[:len(after)-1]
	}
	position := f.units(start)
	return Bundle{File: f.path, Selectors: []Selector{
		{Kind: quoteKind, Exact: text[start:end], Prefix: string(before), Suffix: string(after)},
		{Kind: positionKind, Start: Number(position), End: Number(position + anchor.Units(text[start:end]))},
	}}
}
