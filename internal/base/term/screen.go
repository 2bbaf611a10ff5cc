package term

import (
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	xterm "github.com/charmbracelet/x/term"
	"github.com/mattn/go-isatty"
)

// IsTerminal reports whether stream, a reader or a writer, is a terminal.
func IsTerminal[Stream any](stream Stream) bool {
	file, ok := any(stream).(*os.File)
	return ok && (isatty.IsTerminal(file.Fd()) || isatty.IsCygwinTerminal(file.Fd()))
}

// Screen is what an output can show. The zero value is a pipe: no colour and no edge.
type Screen struct {
	Terminal bool
	Colour   bool
	Columns  int
}

// ScreenOf looks at out, without asking the terminal anything.
func ScreenOf(out io.Writer, getenv func(string) string) Screen {
	file, ok := out.(*os.File)
	if !ok || !IsTerminal(file) {
		return Screen{}
	}
	columns, _, err := xterm.GetSize(file.Fd())
	if err != nil || columns <= 0 {
		columns = 80
	}
	return Screen{Terminal: true, Colour: getenv("NO_COLOR") == "" && getenv("TERM") != "dumb", Columns: columns}
}

// Style is a meaning that colour can carry. The colours are the terminal theme's own.
type Style string

// The styles, as SGR parameters.
const (
	Strong Style = "1"
	Faint  Style = "2"
	Bad    Style = "31"
	Good   Style = "32"
	Warn   Style = "33"
	Accent Style = "36"
)

// Paint returns text in a style, or as it is where there is no colour.
func (s Screen) Paint(style Style, text string) string {
	if !s.Colour || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + ansi.ResetStyle
}

// Table lays rows out in columns under a faint header, which may be nil. On a terminal
// the widest columns are cut until a row fits. Cells must be scrubbed, and may be painted.
func (s Screen) Table(header []string, rows [][]string) string {
	const gap, narrowest = "  ", 8
	if header != nil {
		painted := make([]string, len(header))
		for i, title := range header {
			painted[i] = s.Paint(Faint, title)
		}
		rows = append([][]string{painted}, rows...)
	}
	var widths []int
	for _, row := range rows {
		widths = append(widths, make([]int, max(0, len(row)-len(widths)))...)
		for i, cell := range row {
			widths[i] = max(widths[i], Width(cell))
		}
	}
	for s.Columns > 0 && len(widths) > 0 {
		total, widest := len(gap)*(len(widths)-1), 0
		for i, width := range widths {
			if total += width; width > widths[widest] {
				widest = i
			}
		}
		if total <= s.Columns || widths[widest] <= narrowest {
			break
		}
		widths[widest]--
	}
	var table strings.Builder
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = Pad(Cut(cell, widths[i]), widths[i])
		}
		table.WriteString(strings.TrimRight(strings.Join(cells, gap), " ") + "\n")
	}
	return table.String()
}
