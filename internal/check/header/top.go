package header

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

const (
	defaultName = "ORCHESTRATOR"
	nameCells   = 16
)

// topRow is the plate, the LIVE chip, the face and the hint. All but the plate give way whole.
func (l Look) topRow(name string, width int) row {
	top := l.chip(l.plate(name), violet)
	add := func(part ...span) bool {
		longer := slices.Concat(top, row{{text: "  "}}, part)
		if widest(longer.String()) > width {
			return false
		}
		top = longer
		return true
	}
	if l.Live {
		add(l.chip(l.either(" ● LIVE ", " * LIVE "), teal)...)
	}
	ear, face := style{hue: pink}, style{hue: violet}
	hasFace := add(span{l.either("ε", "@"), ear}, span{l.either("(•ᴗ•)", "(^u^)"), face}, span{l.either("з", "@"), ear})
	if l.Live && hasFace {
		hello := greeting(l.Hour)
		for _, hint := range []string{hello + " — every command has --help", hello + " — try --help", "try --help"} {
			if add(span{l.fold(hint), faint}) {
				break
			}
		}
	}
	return top
}

func (l Look) plate(name string) string {
	name = strings.TrimSpace(l.clean(strings.ToUpper(name)))
	for cells := nameCells; widest(name) > nameCells; cells-- {
		name = strings.TrimSpace(ansi.Truncate(name, cells, ""))
	}
	if term.Width(name) == 0 {
		name = ""
	}
	return l.either(" ♪ ", " # ") + cmp.Or(name, defaultName) + " "
}

func (l Look) chip(text string, h hue) row {
	chip := row{{text, style{hue: h, form: solid}}}
	if l.coloured() && !l.ASCII {
		chip = append(chip, span{"▌", style{hue: h, form: shadow}})
	}
	return chip
}

func (l Look) underline(name string) row {
	cells := term.Width(l.plate(name)) - 1
	return row{{text: " "}, {strings.Repeat("▀", cells) + "▘", style{hue: violet, form: shadow}}}
}

func greeting(hour int) string {
	switch {
	case hour < 5:
		return "up late"
	case hour < 12:
		return "good morning"
	case hour < 18:
		return "good afternoon"
	}
	return "good evening"
}

func (l Look) tagline(width int) row {
	dot := span{l.fold(" · "), faint}
	line := row{{"remember", style{hue: violet}}, dot, {"tune up", style{hue: pink}}, dot, {"play", style{hue: gold}}}
	if !l.coloured() || l.ASCII {
		return line
	}
	for _, pip := range []struct {
		from int
		text string
		hue  hue
	}{{52, "   ♪", teal}, {52, " ♫", gold}, {52, " ♪", pink}, {108, " ♬", violet}, {136, " ♪", teal}} {
		if width >= pip.from {
			line = append(line, span{pip.text, style{hue: pip.hue}})
		}
	}
	return line
}
