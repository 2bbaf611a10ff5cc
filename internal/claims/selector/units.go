package selector

import (
	"unicode/utf16"
	"unicode/utf8"
)

// Units is the length of text in UTF-16 units.
func Units(text string) int {
	units := 0
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}

// Ruler turns byte offsets in a text into UTF-16 units, and back. It starts from its
// last answer, so that places asked for in order cost one pass.
type Ruler struct {
	Text          string
	offset, units int
}

// Units returns how many units come before an offset.
func (r *Ruler) Units(offset int) int {
	if offset >= r.offset {
		r.units += Units(r.Text[r.offset:offset])
	} else {
		r.units -= Units(r.Text[offset:r.offset])
	}
	r.offset = offset
	return r.units
}

// Offset returns the start of the character that holds a unit, or the end of the text.
func (r *Ruler) Offset(units int) int {
	for r.units < units && r.offset < len(r.Text) {
		_, size := utf8.DecodeRuneInString(r.Text[r.offset:])
		r.Units(r.offset + size)
	}
	for r.units > units && r.offset > 0 {
		_, size := utf8.DecodeLastRuneInString(r.Text[:r.offset])
		r.Units(r.offset - size)
	}
	return r.offset
}
