package store

import (
	"bytes"
	"iter"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// Encoding is how a file spells its text. The zero value is plain UTF-8.
type Encoding struct {
	mark  string
	utf16 encoding.Encoding
}

// DetectEncoding judges a file by its first bytes.
func DetectEncoding(head []byte) Encoding {
	little := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	big := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	for _, marked := range []Encoding{{"\xef\xbb\xbf", nil}, {"\xff\xfe", little}, {"\xfe\xff", big}} {
		if bytes.HasPrefix(head, []byte(marked.mark)) {
			return marked
		}
	}
	// Every format that we read opens with ASCII, which gives unmarked UTF-16 away.
	switch {
	case len(head) < 4:
	case head[0] != 0 && head[1] == 0 && head[2] != 0 && head[3] == 0:
		return Encoding{utf16: little}
	case head[0] == 0 && head[1] != 0 && head[2] == 0 && head[3] != 0:
		return Encoding{utf16: big}
	}
	return Encoding{}
}

// Wide reports whether the encoding is UTF-16, where an offset in the text is not one in the file.
func (e Encoding) Wide() bool { return e.utf16 != nil }

// Decode returns raw as UTF-8 without a byte-order mark, and the way back.
func Decode(raw []byte) ([]byte, Encoding) {
	found := DetectEncoding(raw)
	text := raw[len(found.mark):]
	if found.Wide() {
		text, _ = found.utf16.NewDecoder().Bytes(text) // it replaces what it cannot read
	}
	return text, found
}

// Encode returns text as a whole file in this encoding.
func (e Encoding) Encode(text []byte) []byte {
	return append([]byte(e.mark), e.encodeUnmarked(text)...)
}

func (e Encoding) encodeUnmarked(text []byte) []byte {
	if e.Wide() {
		text, _ = e.utf16.NewEncoder().Bytes(text) // UTF-16 can spell every character
	}
	return text
}

// LineEnd returns the line end that text uses first: "\r\n", or else "\n".
func LineEnd(text []byte) string {
	if i := bytes.IndexByte(text, '\n'); i > 0 && text[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// SplitLines splits text at LF, CRLF or a lone CR.
func SplitLines(text string) []string { return strings.Split(withLF(text), "\n") }

// Lines is SplitLines without the list, which can be many times the size of the text.
func Lines(text string) iter.Seq[string] { return strings.SplitSeq(withLF(text), "\n") }

func withLF(text string) string {
	if strings.Contains(text, "\r") {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	}
	return text
}
