package header

import (
	_ "embed"
	"image"
	"image/color"
	"strings"
)

// Tempo, who forgets nothing and keeps the beat, in two sizes. A letter is a pixel.
var (
	//go:embed art/small.txt
	smallArt string
	//go:embed art/large.txt
	largeArt string
)

const (
	// pixelKeys are the art's letters, in the order of palette.
	pixelKeys = ".obledspqckwrRnNiyt"
	// unlined are the letters that get no outline: nothing, the baton, and what it conjures.
	unlined = ".iyt"
)

func palette() color.Palette {
	return color.Palette{
		color.RGBA{}, rgb(0x33305e), // nothing, the outline
		rgb(0x9db4f0), rgb(0xc3d3fb), rgb(0x8499de), rgb(0x7a8fd6), rgb(0x5f6fb8), // skin
		rgb(0xf7b6cb), rgb(0xe895b4), rgb(0xf79ab8), // ears and cheeks
		rgb(0x232142), rgb(0xffffff), // eyes and shirt
		rgb(0xf0566e), rgb(0xbd3553), // bow tie
		rgb(0x5552a3), rgb(0x423f85), // tailcoat
		rgb(0xd9a566), rgb(0xf9bd3f), rgb(0x3fc7ae), // baton, star and notes
	}
}

// sprite is art as rows of letters. It has a border of one pixel, for the outline.
type sprite struct {
	rows     []string
	outlined bool
}

// spriteOf outlines the art unless the background is known to be dark.
func spriteOf(art string, on Background) sprite { return sprite{strings.Fields(art), on != Dark} }

func (s sprite) size() image.Point { return image.Pt(len(s.rows[0])+2, len(s.rows)+2) }

func (s sprite) letter(x, y int) byte {
	if x < 1 || y < 1 || y > len(s.rows) || x > len(s.rows[y-1]) {
		return '.'
	}
	return s.rows[y-1][x-1]
}

// pixel returns an index into palette, which is 0 where the background shows.
func (s sprite) pixel(x, y int) uint8 {
	letter := s.letter(x, y)
	if letter == '.' && s.outlined {
		around := []byte{s.letter(x-1, y), s.letter(x+1, y), s.letter(x, y-1), s.letter(x, y+1)}
		if strings.Trim(string(around), unlined) != "" {
			letter = 'o'
		}
	}
	return uint8(strings.IndexByte(pixelKeys, letter))
}

// picture enlarges the sprite by a whole number, in the middle of a canvas.
func (s sprite) picture(scale int, canvas image.Point) *image.Paletted {
	picture := image.NewPaletted(image.Rectangle{Max: canvas}, palette())
	size := s.size().Mul(scale)
	corner := canvas.Sub(size).Div(2)
	for y := range size.Y {
		for x := range size.X {
			picture.SetColorIndex(corner.X+x, corner.Y+y, s.pixel(x/scale, y/scale))
		}
	}
	return picture
}
