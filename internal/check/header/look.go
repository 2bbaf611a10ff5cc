package header

import (
	"cmp"
	"image"
	"os"
	"strings"

	"github.com/charmbracelet/colorprofile"
	xterm "github.com/charmbracelet/x/term"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/yesno"
)

// Background is the shade behind the text. Mid stands for one that is not known.
type Background int

// The backgrounds.
const (
	Mid Background = iota
	Dark
	Light
)

// Look is what the output can show. With only Columns set, it is plain text.
type Look struct {
	Columns, Rows int
	// Live is true when a person is at the terminal: input and output both are one.
	Live       bool
	Hour       int
	Depth      colorprofile.Profile // ASCII still has bold and reverse
	Background Background
	ASCII      bool
	NoFace     bool
	Sixel      bool
	// Cell is a cell's size in pixels. Sixel needs it.
	Cell image.Point
}

func (l Look) coloured() bool { return l.Depth >= colorprofile.ANSI }

// Wishes are what a person asked for on the command line.
type Wishes struct{ NoFace, Plain, ASCII bool }

// Terminal is where a header goes.
type Terminal struct {
	// In is nil unless it is a terminal too.
	In, Out *os.File
	Getenv  func(string) string
}

// Look finds out what the terminal can show. It asks a live one, for at most 150 ms.
func (t Terminal) Look(wishes Wishes) Look {
	look := lookFrom(term.ScreenOf(t.Out, t.Getenv), wishes, t.Getenv)
	if _, look.Rows, _ = xterm.GetSize(t.Out.Fd()); look.Rows <= 0 {
		look.Rows = 24
	}
	look.Live, look.Cell = t.In != nil, cellSize(t.Out)
	var heard answers
	if questions := look.questions(); questions != "" {
		heard = t.ask(questions)
	}
	return look.told(heard, t.Getenv)
}

// lookFrom is what is known without asking.
func lookFrom(screen term.Screen, wishes Wishes, getenv func(string) string) Look {
	look := Look{
		Columns: screen.Columns,
		Depth:   colorprofile.ASCII,
		ASCII:   wishes.ASCII || !takesUTF8(getenv),
		NoFace:  wishes.NoFace || forcedPortrait(getenv) == "none",
	}
	switch {
	case getenv("TERM") == "dumb":
		look.Depth = colorprofile.NoTTY
	case screen.Colour && !wishes.Plain:
		look.Depth = depthOf(getenv)
	}
	switch setting(getenv, "SO_FORCE_BACKGROUND") {
	case "dark":
		look.Background = Dark
	case "light":
		look.Background = Light
	}
	return look
}

// told adds what the terminal answered, unless a variable overrules it.
func (l Look) told(heard answers, getenv func(string) string) Look {
	if l.Background == Mid && setting(getenv, "SO_FORCE_BACKGROUND") != "mid" {
		l.Background = heard.background
	}
	l.ASCII = l.ASCII || heard.wide
	l.Cell = cmp.Or(l.Cell, heard.cell, image.Pt(10, 21))
	switch forced := forcedPortrait(getenv); {
	case yesno.Set(getenv("SO_NO_GRAPHICS")) || forced == "blocks":
	case forced == "sixel":
		l.Sixel = true
	default:
		// tmux answers for itself, even inside a terminal that cannot show a picture.
		l.Sixel = heard.sixel && getenv("TMUX") == ""
	}
	return l
}

func setting(getenv func(string) string, name string) string {
	return strings.ToLower(strings.TrimSpace(getenv(name)))
}

func forcedPortrait(getenv func(string) string) string {
	switch forced := setting(getenv, "SO_FORCE_PORTRAIT"); forced {
	case "kaomoji":
		return "none"
	case "half-blocks":
		return "blocks"
	default:
		return forced
	}
}

// takesUTF8 believes a locale that is set. Containers and Windows set none, and mostly do take it.
func takesUTF8(getenv func(string) string) bool {
	locale := cmp.Or(setting(getenv, "LC_ALL"), setting(getenv, "LC_CTYPE"), setting(getenv, "LANG"))
	return locale == "" || strings.Contains(locale, "utf-8") || strings.Contains(locale, "utf8")
}

// depthOf judges COLORTERM apart from TERM, where the name of tmux would outweigh it.
func depthOf(getenv func(string) string) colorprofile.Profile {
	return max(colorprofile.Env([]string{"TERM=" + setting(getenv, "TERM")}),
		colorprofile.Env([]string{"TERM=ansi", "COLORTERM=" + setting(getenv, "COLORTERM"), "WT_SESSION=" + getenv("WT_SESSION")}))
}
