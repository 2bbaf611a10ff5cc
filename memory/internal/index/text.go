package index

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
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
	if e.Scope == record.User {
		note += " [the user's, for all projects]"
	}
	says := cmp.Or(e.Insight, e.Evidence)
	if says != "" {
		note += ": " + term.CutBytes(says, maxInsight)
	}
	if len(says) > maxInsight {
		note += " (shortened; `memory show` has all of it)"
	}
	if places := e.Places(); len(places) > 0 {
		note += " (see " + name(term.List(places, maxPlaces)) + ")"
	}
	if news := e.nameNews(); news != nil {
		note += " (" + name(term.List(news, maxPlaces)) + ")"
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
		text = append(text, howToSettle(entries, call))
	}
	return strings.Join(text, "\n")
}

func howToSettle(entries []Entry, call string) string {
	text := "The code behind a stale note is no longer what it was; `" + call + " memory why ID` shows what changed. Once you have checked one, settle it: " +
		"`memory confirm ID` if it still holds, `memory edit ID --insight 'what is true now'` to reword it, or `memory retire ID`"
	if slices.ContainsFunc(entries, func(e Entry) bool {
		return slices.ContainsFunc(e.Anchors, func(a anchor.Result) bool { return a.State == anchor.Missing })
	}) {
		text += " (for anchored code that is gone, add --anchor PATH#SYMBOL or --drop-missing to the first two)"
	}
	return text + ". Our MCP tool " + host.ReviseTool + ", if you have it, does the same."
}
