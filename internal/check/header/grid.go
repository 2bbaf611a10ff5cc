package header

import (
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

const (
	labelCells = len("AGENTS ")
	gapCells   = 2
	maxPitch   = 52
)

type cell struct {
	label string
	rank  int // the highest gives way first
	Value
}

func cellsOf(facts Facts) []cell {
	return []cell{
		{"MODEL", 2, facts.Model},
		{"WORK", 3, facts.Work},
		{"AGENTS", 5, facts.Agents},
		{"TOOLS", 4, facts.Tools},
		{"MEM", 6, facts.Memory},
		{"KEYS", 1, Value{"check", "status · memory"}},
	}
}

// shape is the ladder of grids.
func shape(width int) (columns, rows int) {
	switch {
	case width >= 126:
		return 3, 2
	case width >= 64:
		return 2, 3
	case width >= 46:
		return 1, 4
	}
	return 1, 3
}

// grid fills each column from the top, with the facts of the best ranks.
func (l Look) grid(facts Facts, width int) []row {
	columns, height := shape(width)
	pitch := min(width/columns, maxPitch)
	shown := slices.DeleteFunc(cellsOf(facts), func(c cell) bool { return c.rank > columns*height })
	rows := make([]row, height)
	for i, c := range shown {
		line := rows[i%height]
		if column := i / height; column > 0 {
			line = append(line, span{strings.Repeat(" ", max(0, column*pitch-line.width())), style{form: tab}})
		}
		line = append(line, span{term.Pad(c.label, labelCells), faint})
		rows[i%height] = append(line, l.dotted(l.fit(c.Value, pitch-labelCells-gapCells))...)
	}
	return rows
}

// dotted lets the dots in a value recede.
func (l Look) dotted(value string) row {
	var spans row
	dot := l.fold(separator)
	for part := range strings.SplitSeq(value, dot) {
		spans = append(spans, span{dot, faint}, span{text: part})
	}
	return spans[1:]
}
