package header

import (
	"image"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

const (
	// patience is the one deadline for all the answers.
	patience = 150 * time.Millisecond
	// ambiguous holds glyphs of ours that some terminals draw two cells wide.
	ambiguous = "ε•●▌─"

	askBackground = "\x1b]11;?\a"
	askWidth      = "\r" + ambiguous + "\x1b[6n\r\x1b[K"
	askCell       = "\x1b[16t"
	// askDevice goes last. Every terminal answers it, so its answer ends the wait.
	askDevice = "\x1b[c"
)

// questions returns those whose answers could change the header, to be sent together.
func (l Look) questions() string {
	if !l.Live || l.Depth <= colorprofile.NoTTY {
		return ""
	}
	var questions string
	if l.Depth >= colorprofile.ANSI256 || l.mayShowPortrait() {
		questions += askBackground
	}
	if !l.ASCII {
		questions += askWidth
	}
	if l.mayShowPortrait() && l.Cell == (image.Point{}) {
		questions += askCell
	}
	if questions == "" {
		return ""
	}
	return questions + askDevice
}

// answers is what a terminal said. The zero value is silence.
type answers struct {
	background Background
	wide       bool
	cell       image.Point
	sixel      bool
	complete   bool
}

// parseAnswers picks the answers out of input, which may hold keystrokes too, and end in mid-answer.
func parseAnswers(input string) answers {
	var heard answers
	for _, sequence := range strings.Split(input, string(rune(ansi.ESC)))[1:] {
		if colour, ok := strings.CutPrefix(sequence, "]11;"); ok {
			heard.background = shadeOf(colour)
		} else if control, ok := strings.CutPrefix(sequence, "["); ok {
			heard.take(control)
		}
	}
	return heard
}

// take reads a control sequence, after its "ESC [".
func (a *answers) take(control string) {
	control, private := strings.CutPrefix(control, "?")
	rest := strings.TrimLeft(control, "0123456789;")
	if rest == "" {
		return
	}
	var numbers []int
	for field := range strings.SplitSeq(control[:len(control)-len(rest)], ";") {
		number, _ := strconv.Atoi(field) // an empty parameter is 0
		numbers = append(numbers, number)
	}
	switch final := rest[0]; {
	case final == 'c' && private:
		a.sixel, a.complete = slices.Contains(numbers[1:], 4), true // the first is the terminal's class
	case final == 'R' && len(numbers) == 2:
		a.wide = numbers[1]-1 > len([]rune(ambiguous))
	case final == 't' && len(numbers) == 3 && numbers[0] == 6:
		a.cell = plausibleCell(numbers[2], numbers[1])
	}
}

func plausibleCell(width, height int) image.Point {
	if width < 2 || width > 64 || height < 2 || height > 128 {
		return image.Point{}
	}
	return image.Pt(width, height)
}

// shadeOf reads "rgb:RRRR/GGGG/BBBB", where a channel has one to four digits.
func shadeOf(answer string) Background {
	answer, _, _ = strings.Cut(answer, "\a")
	space, colour, _ := strings.Cut(answer, ":")
	channels := strings.Split(colour, "/")
	if space != "rgb" && space != "rgba" || len(channels) < 3 {
		return Mid
	}
	luminance := 0.0
	for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
		level, err := strconv.ParseUint(channels[i], 16, 16)
		if err != nil || len(channels[i]) > 4 {
			return Mid
		}
		luminance += weight * float64(level) / float64(uint(1)<<(4*len(channels[i]))-1)
	}
	if luminance > 0.5 {
		return Light
	}
	return Dark
}
