package header

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/text/unicode/norm"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

const (
	separator = " · "
	// leastOfName is the fewest cells in which the end of a name still says something.
	leastOfName = 8
	// maxValue bounds the bytes of a value, and so the work of fitting it.
	maxValue = 4096
)

// widest is the most cells that a terminal may take for text. Many draw each part of a joined emoji.
func widest(text string) int {
	apart := 0
	for _, r := range text {
		apart += term.Width(string(r))
	}
	return max(apart, term.Width(text))
}

// clean makes text from outside fit to be measured.
func (l Look) clean(text string) string { return l.fold(term.Scrub(term.CutBytes(text, maxValue))) }

func (l Look) either(fancy, ascii string) string {
	if l.ASCII {
		return ascii
	}
	return fancy
}

func (l Look) mark() string { return l.either("…", "...") }

// fold spells text in ASCII, where nothing else can be shown.
func (l Look) fold(text string) string {
	if !l.ASCII {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf:
			return r
		case r == '·':
			return '|'
		case unicode.Is(unicode.Pd, r):
			return '-'
		case unicode.In(r, unicode.Mn, unicode.Cf):
			return -1
		}
		return '?'
	}, norm.NFKD.String(text))
}

// cut shortens text to at most cells, and marks the cut where the mark fits.
func (l Look) cut(text string, cells int) string {
	mark := l.mark()
	if term.Width(mark) > cells {
		mark = ""
	}
	short := text
	for room := cells - term.Width(mark); widest(short) > cells; room-- {
		if room <= 0 {
			return mark
		}
		short = ansi.Truncate(text, room, "") + mark
	}
	return short
}

// fit returns a value in at most cells. A path gives way first, so that what follows it survives.
func (l Look) fit(value Value, cells int) string {
	subject, detail := l.clean(value.Subject), ""
	if value.Detail != "" {
		detail = l.clean(separator + value.Detail)
	}
	room := cells - widest(detail)
	if widest(subject) > room {
		subject = l.shorten(subject, room)
	}
	if value.Detail == configured {
		if subject = l.cut(subject, room); room <= term.Width(l.mark()) {
			return l.cut(configured, cells)
		}
	}
	return l.cut(subject+detail, cells)
}

// shorten drops the middle of a path of three names or more, and then its start. Where
// that cannot make it fit, it returns the last name: that says the most.
func (l Look) shorten(path string, cells int) string {
	names := strings.Split(strings.Trim(path, "/"), "/")
	if len(names) < 3 || strings.Contains(path, "://") {
		return path
	}
	root := path[:len(path)-len(strings.TrimPrefix(path, "/"))]
	for _, start := range []string{root + names[0] + "/", root} {
		for kept := min(len(names)-2, cells); kept > 0; kept-- {
			if short := start + l.mark() + "/" + strings.Join(names[len(names)-kept:], "/"); widest(short) <= cells {
				return short
			}
		}
	}
	last := "/" + names[len(names)-1]
	room := cells - term.Width(l.mark())
	if room < leastOfName {
		return l.mark() + last
	}
	last = ansi.TruncateLeft(last, term.Width(last)-room, "")
	for widest(last) > room {
		first, _ := ansi.FirstGraphemeCluster(last, ansi.GraphemeWidth)
		last = last[len(first):]
	}
	return l.mark() + last
}
