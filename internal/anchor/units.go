package anchor

import "unicode/utf16"

// Units is the length of text in UTF-16 units.
func Units(text string) int {
	units := 0
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}

// offsetOf is the inverse of Units.
func offsetOf(text string, units int) int {
	for offset, r := range text {
		if units <= 0 {
			return offset
		}
		units -= utf16.RuneLen(r)
	}
	return len(text)
}
