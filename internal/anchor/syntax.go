package anchor

import (
	"slices"
	"strings"
)

// syntax is as much of a language as it takes to tell its tokens from its layout.
// Where it errs, it errs towards seeing a change.
type syntax struct {
	lineComments          []string
	blockOpen, blockClose string
	// spacedComments says that a line comment must follow a blank, as in a shell.
	spacedComments bool
	quotes         []delimiter // the first that fits is taken
	// wordMarks belong to words, so that a blank beside one is a change.
	wordMarks string
	// pairs are operators that mean something else with a blank inside.
	pairs []string
	// regexps says that a slash may open a regular expression.
	regexps bool
	// heredocs says that <<END opens lines of text.
	heredocs bool
	layout   layout
	// prose has no comments or strings. Its lineComments are margins, skipped where a line starts.
	prose bool
}

// delimiter opens and closes a string.
type delimiter struct {
	open, close string
	lead        string // must stand before open, as the r of a raw string does
	multiline   bool
	raw         bool // a backslash escapes nothing
	character   bool // holds one character; any other use of the mark is no string
	template    bool // may hold ${code}, with strings of its own
}

func quoted(mark string) delimiter { return delimiter{open: mark, close: mark} }

func long(mark string) delimiter { return delimiter{open: mark, close: mark, multiline: true} }

func character() delimiter { return delimiter{open: "'", close: "'", character: true} }

func rawString(lead, opener, closer string) delimiter {
	return delimiter{lead: lead, open: opener, close: closer, multiline: true, raw: true}
}

func template(d delimiter) delimiter {
	d.template = true
	return d
}

// mayBeOpen reports whether a string of several lines could be open where head ends.
func (d delimiter) mayBeOpen(head string) bool {
	if d.lead == "" && d.open == d.close {
		return d.multiline && strings.Count(head, d.open)%2 == 1
	}
	return strings.Contains(head, d.lead+d.open)
}

// layout says what line breaks and indentation mean.
type layout int

const (
	freeForm  layout = iota
	lineBased        // line breaks count
	indented         // and so does indentation, outside brackets
	outline          // as indented, and a list may stand level with its key
)

// asProse reads the words of comments and strings too, and lets them be wrapped anew.
func (s syntax) asProse() syntax {
	return syntax{prose: true, lineComments: append([]string{">", "* "}, s.lineComments...)}
}

// surelyCode reports whether what follows head cannot be inside a comment or a string.
// It is far quicker than reading the tokens, and says no when in doubt.
func (s syntax) surelyCode(head string) bool {
	if s.blockOpen != "" && strings.Contains(head, s.blockOpen) &&
		strings.LastIndex(head, s.blockOpen)+len(s.blockOpen) > strings.LastIndex(head, s.blockClose) {
		return false
	}
	return !slices.ContainsFunc(s.quotes, func(d delimiter) bool { return d.mayBeOpen(head) })
}
