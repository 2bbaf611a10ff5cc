package header

import (
	"fmt"
	"image/color"
	"math"
	"strings"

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

// basic returns the nearest of the terminal's own colours, as an SGR parameter for text.
func (h hue) basic() int { return [...]int{violet: 34, pink: 35, gold: 33, teal: 36}[h] }

func (b Background) colour() color.RGBA {
	return rgb([...]uint32{Mid: 0x808080, Dark: 0x16161e, Light: 0xffffff}[b])
}

func blend(from, to color.RGBA, share float64) color.RGBA {
	mix := func(a, b uint8) uint8 { return uint8(math.Round(float64(a) + share*(float64(b)-float64(a)))) }
	return color.RGBA{R: mix(from.R, to.R), G: mix(from.G, to.G), B: mix(from.B, to.B), A: 0xff}
}

// The layers that a colour can be for, as SGR parameters.
const (
	foreground = 38
	background = 48
)

func (l Look) ink(layer int, c color.RGBA) string {
	if l.Depth == Colours256 {
		return fmt.Sprintf("%d;5;%d", layer, ansi.Convert256(c))
	}
	return fmt.Sprintf("%d;2;%d;%d;%d", layer, c.R, c.G, c.B)
}

// parameters returns the SGR parameters for a style, which are none for plain text.
func (l Look) parameters(s style) string {
	switch {
	case !l.coloured() && s.form == solid:
		return "1;7"
	case !l.coloured():
		return ""
	case s.form == dim:
		return "2"
	case s.hue == 0:
		return ""
	case l.Depth == Colours16:
		return [...]string{letters: "", solid: "1;7;", shadow: "2;"}[s.form] + fmt.Sprint(s.hue.basic())
	}
	colour := s.hue.on(l.Background)
	switch s.form {
	case solid:
		text := Dark.colour()
		if l.Background == Light {
			text = Light.colour()
		}
		return "1;" + l.ink(foreground, text) + ";" + l.ink(background, colour)
	case shadow:
		colour = blend(colour, l.Background.colour(), 0.6)
	}
	return l.ink(foreground, colour)
}

func styled(parameters, text string) string {
	if parameters == "" || text == "" {
		return text
	}
	return "\x1b[" + parameters + "m" + text + ansi.ResetStyle
}

// paint returns a row, which starts after indent cells, as the terminal takes it.
func (l Look) paint(r row, indent int) string {
	if l.Depth == NoEscapes {
		return r.String()
	}
	var out strings.Builder
	for i, s := range r {
		out.WriteString(styled(l.parameters(s.style), s.text))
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
	if l.Depth != TrueColour {
		return l.paint(row{{strings.Repeat(line, l.Columns), faint}}, 0)
	}
	var out strings.Builder
	for i := range l.Columns {
		along := (float64(i) + 0.5) / float64(l.Columns)
		colour := blend(violet.on(l.Background), pink.on(l.Background), along)
		strength := 0.15 + 0.55*min(1, 5*min(along, 1-along))
		out.WriteString("\x1b[" + l.ink(foreground, blend(l.Background.colour(), colour, strength)) + "m" + line)
	}
	return out.String() + ansi.ResetStyle
}
