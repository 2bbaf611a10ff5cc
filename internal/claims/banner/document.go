package banner

import (
	"errors"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// ErrNoComments means that a file's format has no place for a banner.
var ErrNoComments = errors.New("this format has no comments that we can write")

// Action is what a stamp does to a file.
type Action string

// The actions.
const (
	Insert  Action = "insert"
	Replace Action = "replace"
	Remove  Action = "remove"
	Noop    Action = "noop"
)

// Document is a file's text, with our lines told apart from the author's.
type Document struct {
	// Text is the file without any banner or status line.
	Text string

	raw, nonce string
	format     format
	blocks     []block
	// ours are the spans of raw that Text lacks, in order.
	ours []span
}

// Parse reads the text of the file at a slash-separated path. A banner with another nonce is prose.
func Parse(path, text, nonce string) *Document {
	d := &Document{raw: text, nonce: nonce, format: formatOf(path, text)}
	d.blocks = d.format.findBlocks(text, nonce)
	for _, b := range d.blocks {
		d.ours = append(d.ours, withSpacing(text, b.span))
	}
	if status, ok := d.format.statusPlace(text); ok && status.end > status.start {
		d.ours = append(d.ours, status)
		slices.SortFunc(d.ours, func(a, b span) int { return a.start - b.start })
	}
	d.Text = without(text, d.ours)
	return d
}

// withSpacing widens a banner's span over the line ends that came with it.
func withSpacing(text string, s span) span {
	if lineEnd := store.LineEnd([]byte(text[s.start:s.end])); s.end == len(text) && strings.HasSuffix(text[:s.start], lineEnd) {
		s.start -= len(lineEnd) // the file had no final line end
	}
	for range 2 {
		if rest, length := cutLine(text[s.end:]); rest == "" {
			s.end += length
		}
	}
	return s
}

func without(text string, cuts []span) string {
	if len(cuts) == 0 {
		return text
	}
	var kept strings.Builder
	at := 0
	for _, cut := range cuts {
		kept.WriteString(text[at:max(at, cut.start)])
		at = max(at, cut.end)
	}
	return kept.String() + text[at:]
}

// Raw returns the text as it is in the file.
func (d *Document) Raw() string { return d.raw }

// Stamped reports whether the file has a banner.
func (d *Document) Stamped() bool { return len(d.blocks) > 0 }

// Tampered reports whether a banner was edited by hand.
func (d *Document) Tampered() bool {
	return slices.ContainsFunc(d.blocks, func(b block) bool { return !b.intact })
}

// TextOffset turns an offset in the file into one in Text.
func (d *Document) TextOffset(raw int) int {
	offset := raw
	for _, cut := range d.ours {
		offset -= max(0, min(raw, cut.end)-cut.start)
	}
	return max(0, offset)
}

// Line returns the line of the file, from 1, that holds an offset in Text.
func (d *Document) Line(offset int) int {
	for _, cut := range d.ours {
		if cut.start <= offset {
			offset += cut.end - cut.start
		}
	}
	return 1 + strings.Count(d.raw[:min(offset, len(d.raw))], "\n")
}

// HoldsStatus reports whether the file has front matter for a status.
func (d *Document) HoldsStatus() bool {
	_, ok := d.format.statusPlace(d.Text)
	return ok
}

// MayRun says that the file is executable. Without an extension it is then a script, whatever its name.
func (d *Document) MayRun() {
	d.format.commentless = d.format.commentless || d.format.extension == "" && d.format.style == style{}
}

// Stamp returns the file as it should be for c.
func (d *Document) Stamp(c Content) (string, Action, error) {
	var text string
	action := Replace
	switch {
	case len(c.Entries) == 0, d.format.commentless && d.Stamped(): // there it is in the way of whatever reads the file
		text, action = d.Text, Remove
	case d.format.commentless:
		return d.raw, Noop, ErrNoComments
	case d.Stamped():
		text = d.withStatus(d.replaced(c), c.Status)
	default:
		text, action = d.withStatus(d.inserted(c), c.Status), Insert
	}
	if text == d.raw {
		action = Noop
	}
	return text, action, nil
}

func (d *Document) inserted(c Content) string {
	layout := Comment
	if d.format.markdown && c.Layout != Comment {
		layout = Visible
	}
	at, lineEnd := d.format.prologue(d.Text), store.LineEnd([]byte(d.Text))
	above, below := d.Text[:at], d.Text[at:]
	if above != "" && !strings.HasSuffix(above, "\n") && below == "" {
		return above + lineEnd + d.render(d.body(c, layout), layout, lineEnd)
	}
	if below != "" {
		below = lineEnd + below
	}
	return above + d.render(d.body(c, layout), layout, lineEnd) + lineEnd + below
}

// replaced swaps the first banner where it stands, and drops any other.
func (d *Document) replaced(c Content) string {
	first := d.blocks[0]
	var others []span
	for _, b := range d.blocks[1:] {
		others = append(others, withSpacing(d.raw, b.span))
	}
	text, layout := without(d.raw, others), first.layout
	if !d.format.markdown {
		layout = Comment
	}
	body := d.body(c, layout)
	if first.intact && slices.Equal(first.body, body) {
		return text
	}
	return text[:first.start] + d.render(body, layout, store.LineEnd([]byte(d.Text))) + text[first.end:]
}

func (d *Document) withStatus(text, status string) string {
	place, ok := d.format.statusPlace(text)
	if !ok {
		return text
	}
	return text[:place.start] + statusKey + " " + status + store.LineEnd([]byte(text)) + text[place.end:]
}
