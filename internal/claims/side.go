package claims

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims/selector"
)

// State is what became of one side of a claim.
type State string

// The states, from best to worst.
const (
	Unchanged State = "unchanged"
	Moved     State = "moved"
	Changed   State = "changed"
	Ambiguous State = "ambiguous"
	Orphaned  State = "orphaned"
)

// States lists them from best to worst.
func States() []State { return []State{Unchanged, Moved, Changed, Ambiguous, Orphaned} }

// Fresh reports whether the text stands, wherever that is.
func (s State) Fresh() bool { return s == Unchanged || s == Moved }

func (s State) stale() bool { return s == Changed || s == Orphaned }

func worse(a, b State) State {
	return States()[max(slices.Index(States(), a), slices.Index(States(), b))]
}

// Side is a bundle, and what became of it.
type Side struct {
	selector.Bundle
	State State
	// Now is the span as it reads today, and Line is where it starts. Both are empty when it is gone.
	Now  string
	Line int
	// Err says why the file could not be read.
	Err        error
	start, end int
	role       role
	twins      twins
	// copies counts the places where it now stands, if there are several.
	copies int
	// margin is the blank start of the line of Now.
	margin string
	// compared is the quote that Now stands for, which may be wider than the recorded one.
	compared anchor.Quote
}

// quote is false for a side that only points at files.
func (s Side) quote() (anchor.Quote, bool) {
	q, precise := s.Quote()
	q.Near, _ = s.Position()
	q.Copies, q.Twinned = s.twins.Copies, s.twins.Twinned
	return q, precise
}

// Where is the side's file, with its line when that is known.
func (s Side) Where() string {
	if s.Line == 0 {
		return s.File
	}
	return fmt.Sprintf("%s:%d", s.File, s.Line)
}

func (s Side) note() string {
	switch {
	case store.Missing(s.Err):
		return s.File + " is gone"
	case s.Err != nil:
		return s.Err.Error()
	case s.State == Orphaned:
		return "the span is no longer in " + s.File
	case s.State == Ambiguous:
		return fmt.Sprintf("the span is in %s more than once, with the same text around it", s.File)
	case s.State == Changed:
		return fmt.Sprintf("the span has changed, at %s:%d", s.File, s.Line)
	case s.State == Moved:
		return fmt.Sprintf("the span has moved, to %s:%d", s.File, s.Line)
	}
	return ""
}

// AsLines returns the span as it was and as it is, in whole lines that keep their indentation.
func (s Side) AsLines() (was, now string) {
	lines := func(margin, text string) string {
		if text == "" {
			return ""
		}
		return strings.ReplaceAll(margin+text, "\r\n", "\n") + "\n"
	}
	return lines(marginOf(s.compared.Prefix), s.compared.Exact), lines(s.margin, s.Now)
}

// marginOf returns the last line of text if it is blank.
func marginOf(text string) string {
	if last := text[strings.LastIndexByte(text, '\n')+1:]; strings.TrimSpace(last) == "" {
		return strings.Clone(last)
	}
	return ""
}
