// Package cache keeps what was worked out from files, for as long as it stays true of them.
// A cache that is missing, out of date, damaged or unwritable costs time, and never changes an answer.
//
// Derived keeps one value. A Chain keeps an index of files that mostly grow at the end.
package cache

import "encoding/binary"

// AddNumbers and AddText encode the content of a page. The Take functions read it back, and check
// nothing, since the page's checksum has vouched for it.
func AddNumbers(encoded []byte, numbers ...int) []byte {
	for _, number := range numbers {
		encoded = binary.AppendVarint(encoded, int64(number))
	}
	return encoded
}

// TakeNumber gives 0 when nothing is left.
func TakeNumber(encoded *[]byte) int {
	number, size := binary.Varint(*encoded)
	*encoded = (*encoded)[size:]
	return int(number)
}

// AddText is AddNumbers for a text.
func AddText(encoded []byte, text string) []byte {
	return append(AddNumbers(encoded, len(text)), text...)
}

// TakeText is TakeNumber for a text.
func TakeText(encoded *[]byte) string {
	length := TakeNumber(encoded)
	text := string((*encoded)[:length])
	*encoded = (*encoded)[length:]
	return text
}
