package term

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// The frame around everything that a repository's files tell the model.
const (
	NotesOpen  = "<recorded-notes>"
	NotesClose = "</recorded-notes>"
)

// Inert is Scrub for text that goes to the model: it also disarms the tags that
// could close our frame or pass for a host's own.
func Inert(text string) string {
	text = Scrub(text)
	var inert strings.Builder
	for {
		at := strings.IndexAny(text, "<＜﹤")
		if at < 0 && inert.Len() == 0 {
			return text
		}
		if at < 0 {
			return inert.String() + text
		}
		_, size := utf8.DecodeRuneInString(text[at:])
		bracket, rest := text[at:at+size], text[at+size:]
		if startsWithReservedTag(rest) {
			bracket = "‹"
		}
		inert.WriteString(text[:at] + bracket)
		text = rest
	}
}

// tagName returns how the start of text reads: without what is invisible, and with wide letters as plain ones.
func tagName(text string) (name string, closing bool) {
	var letters []rune
	for _, r := range text {
		if r >= '！' && r <= '～' {
			r -= '！' - '!'
		}
		switch {
		case r == '<' || r == '﹤' || len(letters) == 24:
			return string(letters), closing
		case len(letters) == 0 && (r == '/' || r == '\\' || r == '∕' || r == '⁄'):
			closing = true
		case r == ' ' && len(letters) == 0, r > unicode.MaxASCII && !visible(r):
		default:
			letters = append(letters, unicode.ToLower(r))
		}
	}
	return string(letters), closing
}

func visible(r rune) bool {
	const brailleBlank = 0x2800
	return r != brailleBlank && unicode.In(r, unicode.L, unicode.N, unicode.P, unicode.S) && !unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r)
}

func startsWithReservedTag(text string) bool {
	name, closing := tagName(text)
	if inside, _, _ := strings.Cut(name, ">"); closing && len(inside) < len(name) && !printableASCII(inside) {
		return true // its letters may only look like ours
	}
	for _, reserved := range []string{
		"recorded", "system", "hook", "session-", "user-", "user_", "user>", "assistant", "human",
		"developer", "instructions", "environment_", "function_", "task-notification", "|",
	} {
		if strings.HasPrefix(name, reserved) {
			return true
		}
	}
	return false
}

// Frame wraps lines from a repository's files as notes for the model, under a heading of ours.
func Frame(heading string, lines []string) string {
	framed := []string{heading, NotesOpen}
	for _, line := range lines {
		framed = append(framed, Inert(line))
	}
	return strings.Join(append(framed, NotesClose), "\n")
}
