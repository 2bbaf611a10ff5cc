package phases

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/session"
)

// The hosts cut or hide what reaches 10,000 bytes, or for a person 25 lines.
const (
	maxBytes = 9_900
	maxLines = 24
)

type reader int

const (
	person reader = iota
	model
)

// rank orders what gives way when a reader's budget is short, the first to go first.
type rank int

const (
	rankHeader rank = iota
	rankSteering
	rankContinuity
	rankAdvice
	rankCheck
	rankLearnings
	keep // never cut, so its phase bounds its size
)

// A block is one phase's text for one reader, made of entries that give way from the last.
type block struct {
	reader  reader
	rank    rank
	entries int
	// noun names an entry where the readers are told how many were left out. Without one they are not.
	noun string
	// text is the block with its first kept entries, and may be empty. It is called many times.
	text func(kept int) string
	// note, if set, records in the session's state what the reader got in the end.
	note func(kept int, state *session.State)
	// tellsCuts marks the block under which the person is told what the model did not get.
	tellsCuts bool
}

// say makes a block that is shown whole or not at all.
func say(to reader, r rank, text string) block {
	return block{reader: to, rank: r, entries: 1, text: func(kept int) string { return strings.Repeat(text, kept) }}
}

// notes makes a block for the model from a repository's text, in a frame that it cannot
// break out of. An entry is a list of lines.
func notes(r rank, heading, noun string, entries [][]string) block {
	return block{reader: model, rank: r, entries: len(entries), noun: noun, text: func(kept int) string {
		if kept == 0 {
			return ""
		}
		var lines []string
		for _, entry := range entries[:kept] {
			lines = append(lines, entry...)
		}
		return term.Frame(heading, lines)
	}}
}

// page is the blocks of a run, as far as they fit.
type page []placed

type placed struct {
	block
	kept  int
	shown string
	// whole is its text before any of it gave way.
	whole string
}

func layOut(blocks []block) page {
	p := make(page, len(blocks))
	for i, b := range blocks {
		p[i] = placed{block: b}
		p[i].keep(b.entries)
		p[i].whole = p[i].shown
	}
	p.fit(model) // first, since the person is told what that cut
	p.fit(person)
	return p
}

func (b *placed) keep(entries int) { b.kept, b.shown = entries, b.text(entries) }

func (p page) fit(to reader) {
	if p.fits(to) {
		return
	}
	for r := range keep {
		for i, b := range slices.Backward(p) {
			if b.reader == to && b.rank == r && !p.fits(to) {
				p.shrink(&p[i])
			}
		}
	}
}

// shrink keeps the most entries of b with which the page fits, which may be none.
func (p page) shrink(b *placed) {
	least, most := 0, b.kept-1
	for least < most {
		middle := (least + most + 1) / 2
		if b.keep(middle); p.fits(b.reader) {
			least = middle
		} else {
			most = middle - 1
		}
	}
	b.keep(least)
}

func (p page) fits(to reader) bool {
	text := p.text(to)
	return len(text) <= maxBytes && (to == model || strings.Count(text, "\n") < maxLines)
}

func (p page) text(to reader) string {
	var parts []string
	cuts := p.cuts()
	for _, b := range p {
		if b.reader != to || b.shown == "" {
			continue
		}
		parts = append(parts, b.shown)
		if b.tellsCuts && cuts != "" {
			parts = append(parts, fmt.Sprintf("⚠ Left out of the model's context, for lack of room: %s", cuts),
				"  See what it got with: session-orchestrator memory context")
		}
	}
	if to == person {
		return strings.Join(parts, "\n")
	}
	if cuts != "" {
		parts = append(parts, fmt.Sprintf("Left out for lack of room: %s.", cuts))
	}
	return strings.Join(parts, "\n\n")
}

// cuts counts what the model does not get: "3 learnings, 1 steering file".
func (p page) cuts() string {
	var counts []string
	for _, b := range p {
		if b.reader == model && b.noun != "" && b.kept < b.entries {
			counts = append(counts, term.Count(b.entries-b.kept, b.noun))
		}
	}
	return strings.Join(counts, ", ")
}

func (p page) note(state *session.State) {
	for _, b := range p {
		if b.note != nil {
			b.note(b.kept, state)
		} else if b.reader == model && b.shown != "" {
			state.See(saidKey(b.whole))
		}
	}
}
