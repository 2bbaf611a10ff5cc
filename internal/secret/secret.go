// Package secret finds credentials in text and masks them: keys and tokens of a known
// shape, private keys, passwords in URLs, and values given to a name such as "password".
// Nothing is masked for looking random alone, so commit ids and checksums survive.
package secret

import "strings"

// Placeholder stands where a secret was.
const Placeholder = "[REDACTED]"

// Mask replaces each secret in text with Placeholder. Masking twice changes nothing more.
func Mask(text string) string {
	for {
		masked, found := maskOnce(text)
		if !found {
			return text
		}
		text = masked
	}
}

func maskOnce(text string) (string, bool) {
	var masked strings.Builder
	done := 0
	for found, ok := next(text, 0); ok; found, ok = next(text, done) {
		masked.WriteString(text[done:found.start])
		masked.WriteString(Placeholder)
		done = found.end
	}
	if done == 0 {
		return text, false
	}
	return masked.String() + text[done:], true
}

// Contains reports whether Mask would change text. It allocates nothing.
func Contains(text string) bool {
	_, ok := next(text, 0)
	return ok
}

// span is the bytes of a secret.
type span struct{ start, end int }

// next finds the first secret at or after from, in one pass over the words and marks.
func next(text string, from int) (span, bool) {
	for i := from; i < len(text); {
		var found span
		start := i
		switch b := text[i]; {
		case isAlphanumeric(b):
			for i++; i < len(text) && isAlphanumeric(text[i]); i++ {
			}
			found = atWord(text, start, i)
		case b == ':' && strings.HasPrefix(text[i:], "://"):
			found = urlPassword(text, i+len("://"))
			i++
		case b == ':' || b == '=':
			found = assigned(text, i)
			i++
		case b == '-':
			found = privateKey(text, i)
			i++
		case b == '\\' && i+1 < len(text) && (text[i+1] == 'n' || text[i+1] == 't'):
			i += 2 // an escaped blank is not the first letter of the next word
		default:
			i++
		}
		if found.end > found.start {
			return found, true
		}
	}
	return span{}, false
}

func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isUpper(b byte) bool  { return 'A' <= b && b <= 'Z' }
func isLower(b byte) bool  { return 'a' <= b && b <= 'z' }
func isLetter(b byte) bool { return isLower(b | 0x20) }

func isAlphanumeric(b byte) bool { return isLetter(b) || isDigit(b) }

// skip returns the offset of the first byte at or after from that is neither alphanumeric nor in marks.
func skip(text string, from int, marks string) int {
	for from < len(text) && (isAlphanumeric(text[from]) || strings.IndexByte(marks, text[from]) >= 0) {
		from++
	}
	return from
}

func has(text string, kind func(byte) bool) bool {
	for i := range len(text) {
		if kind(text[i]) {
			return true
		}
	}
	return false
}
