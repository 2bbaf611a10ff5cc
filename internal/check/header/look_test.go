package header

import (
	"image"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/mattn/go-sixel"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

// variables makes an environment of "NAME=value" words. A later one wins.
func variables(words string) func(string) string {
	set := map[string]string{}
	for word := range strings.FieldsSeq(words) {
		name, value, _ := strings.Cut(word, "=")
		set[name] = value
	}
	return func(name string) string { return set[name] }
}

func TestPortraitLadder(t *testing.T) {
	graphic := answers{sixel: true}
	for name, test := range map[string]struct {
		columns int
		env     string
		wishes  Wishes
		heard   answers
		want    string
	}{
		"sixel first":             {100, "", Wishes{}, graphic, "sixel"},
		"sixel at its narrowest":  {62, "COLORTERM=", Wishes{}, graphic, "sixel"},
		"too narrow":              {61, "SO_FORCE_PORTRAIT=sixel", Wishes{}, graphic, "kaomoji"},
		"blocks at its narrowest": {88, "", Wishes{}, answers{}, "blocks"},
		"too narrow for blocks":   {87, "SO_FORCE_PORTRAIT=blocks", Wishes{}, graphic, "kaomoji"},
		"too few colours":         {100, "COLORTERM= TERM=xterm-256color", Wishes{}, answers{}, "kaomoji"},
		"forced sixel":            {100, "SO_FORCE_PORTRAIT=Sixel TMUX=x", Wishes{}, answers{}, "sixel"},
		"forced blocks":           {100, "SO_FORCE_PORTRAIT=blocks", Wishes{}, graphic, "blocks"},
		"forced none":             {100, "SO_FORCE_PORTRAIT=none", Wishes{}, graphic, "kaomoji"},
		"no graphics":             {100, "SO_NO_GRAPHICS=1", Wishes{}, graphic, "blocks"},
		"tmux":                    {100, "TMUX=x", Wishes{}, graphic, "blocks"},
		"no face":                 {100, "SO_FORCE_PORTRAIT=sixel", Wishes{NoFace: true}, graphic, "kaomoji"},
		"plain":                   {100, "", Wishes{Plain: true}, graphic, "kaomoji"},
		"ascii":                   {100, "", Wishes{ASCII: true}, graphic, "kaomoji"},
		"another encoding":        {100, "LANG=en_US.UTF-8 LC_ALL=C", Wishes{}, graphic, "kaomoji"},
		"wide glyphs":             {100, "", Wishes{}, answers{sixel: true, wide: true}, "kaomoji"},
		"cells too small":         {62, "", Wishes{}, answers{sixel: true, cell: image.Pt(2, 128)}, "kaomoji"},
	} {
		getenv := variables("COLORTERM=truecolor " + test.env)
		look := lookFrom(term.Screen{Terminal: true, Colour: true, Columns: test.columns}, test.wishes, getenv)
		look.Live, look.Rows = true, 24
		got := "kaomoji"
		if face := look.told(test.heard, getenv).portrait(); face.sixel != "" {
			got = "sixel"
		} else if face.columns > 0 {
			got = "blocks"
		}
		if got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestNoPictureInAWindowLowerThanTheHeader(t *testing.T) {
	look := live(100, colorprofile.ANSI)
	look.Sixel, look.Rows = true, 9
	if drawn := Draw(ordinary(), look); strings.Contains(drawn, "\x1bP") {
		t.Error("the picture would be drawn over the text")
	}
}

func TestSixelFillsWholeCellsBesideTheText(t *testing.T) {
	for _, cell := range []image.Point{{6, 13}, {9, 18}, {10, 21}, {19, 40}} {
		look := live(100, colorprofile.ANSI)
		look.Sixel, look.Cell = true, cell
		face := look.portrait()
		var picture image.Image
		if err := sixel.NewDecoder(strings.NewReader(face.sixel)).Decode(&picture); err != nil {
			t.Fatal(err)
		}
		// The decoder leaves out the transparent margin.
		want := image.Pt(face.columns*cell.X, len(face.rows)*cell.Y)
		if got := picture.Bounds().Size(); !got.In(image.Rectangle{Min: want.Sub(cell.Mul(2)), Max: want.Add(image.Pt(1, 1))}) ||
			len(face.rows) < 6 || len(face.rows) > 9 {
			t.Errorf("with cells of %v the picture is %v in %d rows, want %v", cell, got, len(face.rows), want)
		}
	}
}

func TestArtIsWholeAndOutlinedOnLight(t *testing.T) {
	for _, art := range []string{smallArt, largeArt} {
		for on, want := range map[Background]bool{Dark: false, Light: true, Mid: true} {
			s, outlined := spriteOf(art, on), false
			for _, pixel := range s.picture(1, s.size()).Pix {
				outlined = outlined || pixel == 1
				if int(pixel) >= len(palette()) {
					t.Fatal("the art has a letter without a colour")
				}
			}
			if outlined != want {
				t.Errorf("on background %d, outlined is %v", on, outlined)
			}
		}
	}
}

func TestAsksOnlyWhatMatters(t *testing.T) {
	unsized, ascii := live(100, colorprofile.TrueColor), live(100, colorprofile.ASCII)
	unsized.Cell, ascii.ASCII = image.Point{}, true
	for look, want := range map[Look]string{
		unsized:                           askBackground + askWidth + askCell + askDevice,
		live(100, colorprofile.TrueColor): askBackground + askWidth + askDevice,
		live(100, colorprofile.ASCII):     askWidth + askDevice,
		ascii:                             "",
		live(100, colorprofile.NoTTY):     "",
		{Columns: 100, Depth: colorprofile.TrueColor}: "",
	} {
		if got := look.questions(); got != want {
			t.Errorf("%+v asks %q, want %q", look, got, want)
		}
	}
}

func TestForcedBackgroundOverrulesTheAnswer(t *testing.T) {
	for forced, want := range map[string]Background{"": Light, "dark": Dark, "mid": Mid} {
		getenv := variables("SO_FORCE_BACKGROUND=" + forced)
		if got := lookFrom(term.Screen{}, Wishes{}, getenv).told(answers{background: Light}, getenv).Background; got != want {
			t.Errorf("%q gives %d, want %d", forced, got, want)
		}
	}
}

var answerCases = map[string]answers{
	"":                                 {},
	"\x1b]11;rgb:ffff/ffff/dddd\a":     {background: Light},
	"\x1b]11;rgb:1a/1b/26\x1b\\":       {background: Dark},
	"\x1b]11;rgba:f/f/f/f\a":           {background: Light},
	"\x1b]11;rgb:0000/0000/ffff\a":     {background: Dark},
	"\x1b]11;rgb:ffff/ff":              {},
	"\x1b]11;rgb:00000/0/0\a":          {},
	"\x1b[3;6R":                        {},
	"\x1b[3;11R":                       {wide: true},
	"\x1b[6;21;10t":                    {cell: image.Pt(10, 21)},
	"\x1b[6;0;9999t":                   {},
	"\x1b[?4;6c":                       {complete: true},
	"\x1b[?64;14;42c":                  {complete: true},
	"\x1b[?63;4":                       {},
	"ls\x1b[A\x1b[c\x1b[?63;1;4;6ccat": {sixel: true, complete: true},
}

func TestParseAnswers(t *testing.T) {
	for input, want := range answerCases {
		if got := parseAnswers(input); got != want {
			t.Errorf("%q gives %+v, want %+v", input, got, want)
		}
	}
}

func FuzzParseAnswers(f *testing.F) {
	for input := range answerCases {
		f.Add(input)
	}
	f.Fuzz(func(t *testing.T, input string) {
		if heard := parseAnswers(input); heard.cell != plausibleCell(heard.cell.X, heard.cell.Y) || heard.sixel && !heard.complete {
			t.Errorf("%q gives %+v", input, heard)
		}
	})
}
