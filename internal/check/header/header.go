// Package header draws what opens a session: a nameplate, six facts, what the agent may do
// unasked, and Tempo the elephant. It is printed once, and no row is wider than the window.
package header

import (
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

// Draw returns the header, ending in a rule and an empty line. It only knows facts and look.
func Draw(facts Facts, look Look) string {
	face := look.portrait()
	rows := look.textRows(facts, look.Columns-face.gutter(), len(face.rows))
	var out strings.Builder
	for i, text := range rows {
		line := face.margin(i) + look.paint(text, face.gutter())
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	out.WriteString(look.rule() + "\n\n")
	// The text has made room by now, so that the picture scrolls nothing.
	out.WriteString(face.overlay(len(rows) + 2))
	return out.String()
}

// textRows lays the text out in width cells, and in at least height rows.
func (l Look) textRows(facts Facts, width, height int) []row {
	head := []row{l.topRow(facts.Name, width)}
	if height == 0 && l.coloured() && !l.ASCII {
		head = append(head, l.underline(facts.Name))
	}
	head = append(head, l.tagline(width))
	body := l.grid(facts, width)
	if clause := l.clause(facts.Permission, width); clause != nil {
		body = append(body, clause)
	}
	if len(head)+len(body) < height {
		head = append(head, nil)
	}
	if len(head)+len(body)+1 < height {
		head = slices.Insert(head, 0, nil) // level with the face, not with the tuft
	}
	rows := slices.Concat(head, body, make([]row, max(0, height-len(head)-len(body))))
	for i := range rows {
		rows[i] = l.clip(rows[i], width)
	}
	return rows
}

// A span is text in one style.
type span struct {
	text  string
	style style
}

type row []span

func (r row) String() string {
	var text strings.Builder
	for _, s := range r {
		text.WriteString(s.text)
	}
	return text.String()
}

func (r row) width() int { return term.Width(r.String()) }

// clip cuts a row that is wider than width, and marks the cut.
func (l Look) clip(r row, width int) row {
	if r.width() <= width {
		return r
	}
	var kept row
	for _, s := range r {
		room := width - kept.width()
		if term.Width(s.text+l.mark()) > room {
			return append(kept, span{l.cut(s.text+l.mark(), room), s.style})
		}
		kept = append(kept, s)
	}
	return kept
}
