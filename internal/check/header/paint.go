package header

import (
	"image/color"
	"math"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

type hue int

const (
	violet hue = iota + 1
	pink
	gold
	teal
)

type form int

const (
	letters form = iota
	dim
	solid  // a chip: the hue is the background
	shadow // what a chip casts
	tab    // spaces up to the next column
)

// The zero style is the terminal's own text.
type style struct {
	hue  hue
	form form
}

var faint = style{form: dim}

func rgb(hex uint32) color.RGBA {
	return color.RGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

// on returns the hue as it is legible on a background.
func (h hue) on(b Background) color.RGBA {
	return rgb([...][3]uint32{
		violet: {Mid: 0x7480e0, Dark: 0x9db4f0, Light: 0x5552c0},
		pink:   {Mid: 0xd9608f, Dark: 0xf7a6c1, Light: 0xc2407a},
		gold:   {Mid: 0xb9820f, Dark: 0xf9c95c, Light: 0x9c6a00},
		teal:   {Mid: 0x1a9c86, Dark: 0x5fd7c0, Light: 0x0b8270},
	}[h][b])
}

// basic returns the nearest of the terminal's own colours.
func (h hue) basic() ansi.BasicColor {
	return [...]ansi.BasicColor{violet: ansi.Blue, pink: ansi.Magenta, gold: ansi.Yellow, teal: ansi.Cyan}[h]
}

func (b Background) colour() color.RGBA {
	return rgb([...]uint32{Mid: 0x808080, Dark: 0x16161e, Light: 0xffffff}[b])
}

func blend(from, to color.RGBA, share float64) color.RGBA {
	mix := func(a, b uint8) uint8 { return uint8(math.Round(float64(a) + share*(float64(b)-float64(a)))) }
	return color.RGBA{R: mix(from.R, to.R), G: mix(from.G, to.G), B: mix(from.B, to.B), A: 0xff}
}

// pen returns how the terminal draws a style, which is empty for plain text.
func (l Look) pen(s style) (pen ansi.Style) {
	switch {
	case !l.coloured() && s.form == solid:
		return pen.Bold().Reverse(true)
	case l.coloured() && s.form == dim:
		return pen.Faint()
	case !l.coloured() || s.hue == 0:
		return nil
	case l.Depth == colorprofile.ANSI:
		return [...]ansi.Style{letters: nil, solid: pen.Bold().Reverse(true), shadow: pen.Faint()}[s.form].ForegroundColor(s.hue.basic())
	}
	colour := s.hue.on(l.Background)
	switch s.form {
	case solid:
		text := max(l.Background, Dark).colour()
		return pen.Bold().ForegroundColor(l.Depth.Convert(text)).BackgroundColor(l.Depth.Convert(colour))
	case shadow:
		colour = blend(colour, l.Background.colour(), 0.6)
	}
	return pen.ForegroundColor(l.Depth.Convert(colour))
}

// paint returns a row, which starts after indent cells, as the terminal takes it.
func (l Look) paint(r row, indent int) string {
	if l.Depth <= colorprofile.NoTTY {
		return r.String()
	}
	var out strings.Builder
	for i, s := range r {
		out.WriteString(l.pen(s.style).Styled(s.text))
		// Terminals disagree on the width of some emoji, so after one a column is named, not counted.
		if s.style.form == tab && strings.ContainsFunc(r[:i].String(), joinsEmoji) {
			out.WriteString(ansi.CursorHorizontalAbsolute(indent + term.Width(r[:i+1].String()) + 1))
		}
	}
	return out.String()
}

// joinsEmoji is true of the joiner, the emoji selector, the skin tones and the letters of flags.
func joinsEmoji(r rune) bool {
	return r == 0x200d || r == 0xfe0f || r >= 0x1f3fb && r <= 0x1f3ff || r >= 0x1f1e6 && r <= 0x1f1ff
}

// rule crosses the window. In 24-bit colour it runs from violet to pink, and fades at both ends.
func (l Look) rule() string {
	line := l.either("─", "-")
	if l.Depth != colorprofile.TrueColor {
		return l.paint(row{{strings.Repeat(line, l.Columns), faint}}, 0)
	}
	var out strings.Builder
	for i := range l.Columns {
		along := (float64(i) + 0.5) / float64(l.Columns)
		colour := blend(violet.on(l.Background), pink.on(l.Background), along)
		strength := 0.15 + 0.55*min(1, 5*min(along, 1-along))
		out.WriteString(ansi.Style{}.ForegroundColor(blend(l.Background.colour(), colour, strength)).String() + line)
	}
	return out.String() + ansi.ResetStyle
}
