package index

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

// The most bytes of each part of a note, so that no one learning takes the room of many.
const (
	maxInsight = 1200
	maxName    = 200
	maxPlaces  = 3
)

// Figure is the confidence with one decimal.
func (e Entry) Figure() string {
	if e.Confidence == 0.25 {
		return "0.3" // an exact half goes up, and this is the only one that FormatFloat takes down
	}
	return strconv.FormatFloat(e.Confidence, 'f', 1, 64)
}

// Mark is the freshness as it follows a learning: " [moved]", " [stale: changed]", or nothing.
func (e Entry) Mark() string {
	switch {
	case e.Freshness == Unanchored:
		return ""
	case e.Stale():
		return " [stale: " + string(e.Freshness) + "]"
	}
	return " [" + string(e.Freshness) + "]"
}

// Note is the learning as one line for the model. It belongs inside a term.Frame.
func (e Entry) Note() string {
	name := func(text string) string { return term.CutBytes(text, maxName) }
	note := fmt.Sprintf("- [%s] %s (%s, %s)%s", name(e.ID), name(e.Subject), e.Figure(), name(e.Kind()), e.Mark())
	if e.Insight != "" {
		note += ": " + term.CutBytes(e.Insight, maxInsight)
	}
	if len(e.Insight) > maxInsight {
		note += " (shortened; `memory show` has all of it)"
	}
	if places := e.Places(); len(places) > 0 {
		note += " (see " + name(term.List(places, maxPlaces)) + ")"
	}
	return note
}

// Places are where the anchored code now stands, or without anchors the files that the learning names.
func (e Entry) Places() []string {
	if len(e.Anchors) == 0 {
		return e.Files
	}
	places := make([]string, len(e.Anchors))
	for i, a := range e.Anchors {
		places[i] = a.Place.String()
	}
	return places
}

// Framed returns learnings as notes for the model, under a heading. Program is how its shell reaches us.
func Framed(heading string, entries []Entry, call string) string {
	lines := make([]string, len(entries))
	for i, e := range entries {
		lines[i] = e.Note()
	}
	text := []string{term.Frame(heading, lines)}
	if slices.ContainsFunc(entries, Entry.Stale) {
		text = append(text, "The code behind a stale note is no longer what it was. Read the code; if the note still holds, run `"+
			call+" memory confirm ID`, and if not, `memory contradict ID`.")
	}
	return strings.Join(text, "\n")
}
