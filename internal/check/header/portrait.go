package header

import (
	"image"
	"slices"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/mattn/go-sixel"
)

const (
	// The narrowest windows with room for each kind of portrait.
	sixelColumns  = 62
	blocksColumns = 88
	// sixelRows is the height that the picture aims at.
	sixelRows = 7
	// tallest is the most rows that the text takes beside a picture.
	tallest = 7
	// leastText is the room that a picture must leave, whatever the shape of a cell.
	leastText = 30
)

// A portrait stands to the left of the text. The zero value is none, which leaves the kaomoji.
type portrait struct {
	columns int
	// rows are drawn with the text. They are blank where a picture is laid over them afterwards.
	rows  []string
	sixel string
}

// portrait goes down the ladder: sixel, half-blocks, none.
func (l Look) portrait() portrait {
	if !l.mayShowPortrait() {
		return portrait{}
	}
	if l.Sixel {
		if picture, ok := l.sixelPortrait(); ok {
			return picture
		}
	}
	if l.Depth == colorprofile.TrueColor && l.Columns >= blocksColumns {
		return l.blocksPortrait()
	}
	return portrait{}
}

func (l Look) mayShowPortrait() bool {
	return l.Live && !l.NoFace && l.Columns >= sixelColumns && !l.ASCII && l.coloured()
}

func (p portrait) gutter() int {
	if p.columns == 0 {
		return 0
	}
	return 1 + p.columns + 3
}

// margin is what stands before a row of text.
func (p portrait) margin(row int) string {
	if row >= len(p.rows) {
		return strings.Repeat(" ", p.gutter())
	}
	return " " + p.rows[row] + "   "
}

// overlay draws the picture some rows above the cursor, and leaves the cursor where it was.
func (p portrait) overlay(up int) string {
	if p.sixel == "" {
		return ""
	}
	return ansi.SaveCursor + ansi.CursorUp(up) + ansi.CursorForward(1) + p.sixel + ansi.RestoreCursor
}

func (l Look) sixelPortrait() (portrait, bool) {
	art := spriteOf(largeArt, l.Background)
	size := art.size()
	scale := max(1, (sixelRows*l.Cell.Y+size.Y*2/3)/size.Y)
	columns, rows := (size.X*scale+l.Cell.X-1)/l.Cell.X, (size.Y*scale+l.Cell.Y-1)/l.Cell.Y
	p := portrait{columns: columns, rows: slices.Repeat([]string{strings.Repeat(" ", columns)}, rows)}
	// The cursor cannot go back up to a row that has left the window.
	if l.Rows < max(rows, tallest)+3 || l.Columns-p.gutter() < leastText {
		return portrait{}, false
	}
	var encoded strings.Builder
	encoder := sixel.NewEncoder(&encoded)
	encoder.Transparent = true
	err := encoder.Encode(art.picture(scale, image.Pt(columns*l.Cell.X, rows*l.Cell.Y)))
	p.sixel = encoded.String()
	return p, err == nil
}

// blocksPortrait draws two pixels in each cell, one above the other.
func (l Look) blocksPortrait() portrait {
	art, colours := spriteOf(smallArt, l.Background), palette()
	var pen ansi.Style
	p := portrait{columns: art.size().X}
	for y := 0; y < art.size().Y; y += 2 {
		var line strings.Builder
		for x := range p.columns {
			switch upper, lower := art.pixel(x, y), art.pixel(x, y+1); {
			case upper == 0 && lower == 0:
				line.WriteByte(' ')
			case upper == lower: // a background fills the cell, where a glyph may leave seams
				line.WriteString(pen.BackgroundColor(colours[upper]).Styled(" "))
			case lower == 0:
				line.WriteString(pen.ForegroundColor(colours[upper]).Styled("▀"))
			case upper == 0:
				line.WriteString(pen.ForegroundColor(colours[lower]).Styled("▄"))
			default:
				line.WriteString(pen.ForegroundColor(colours[lower]).BackgroundColor(colours[upper]).Styled("▄"))
			}
		}
		p.rows = append(p.rows, line.String())
	}
	return p
}
