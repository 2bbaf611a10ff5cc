// Package secret finds credentials in text and masks them: keys and tokens of a known
// shape, private keys, passwords in URLs, and values given to a name such as "password".
// Nothing is masked for looking random alone, so commit ids and checksums survive.
package secret

import (
	"iter"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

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

// MaskJSON masks each string in a value, and also one that only its key gives away. All else stays as it was written.
func MaskJSON(value store.Value) store.Value {
	found := false
	masked := value.MapStrings(func(text string) string {
		found = found || Contains(text)
		return Mask(text)
	})
	if found {
		value = masked
	}
	if whole, valid := store.ParseValue([]byte(Mask(string(value)))); valid {
		return whole
	}
	return value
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

// Spans yields where each secret in text starts and ends.
func Spans(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		found, ok := next(text, 0)
		for ok && yield(found.start, found.end) {
			found, ok = next(text, found.end)
		}
	}
}

// span is the bytes of a secret.
type span struct{ start, end int }

// A clue is where a secret can be noticed: a mark, or one rare letter of each of "AKIA", "AIza", "eyJ" and "Basic", or two small
// letters of "bearer", "token", "key", "secret", "password" and "pwd". Two bytes are one if they share a bit.
var (
	clueStarts = [256]uint8{
		':': alone, '=': alone, '-': alone, '_': alone, '.': alone, 'A': alone, 'J': alone, 'B': alone, 'K': alone, 'C': alone, 'P': alone,
		'b': beforeE, 'k': beforeE, 'c': beforeR, 'w': beforeOD,
	}
	clueEnds = [256]uint8{'e': beforeE, 'r': beforeR, 'o': beforeOD, 'd': beforeOD}
)

const (
	alone = 1 << iota
	beforeE
	beforeR
	beforeOD
)

// nextClue is a loop of its own, since nearly all bytes are none.
func nextClue(text string, i int) int {
	for ; i+1 < len(text); i++ {
		if clueStarts[text[i]]&(clueEnds[text[i+1]]|alone) != 0 {
			return i
		}
	}
	if i < len(text) && clueStarts[text[i]] == alone {
		return i
	}
	return len(text)
}

// next finds the first secret at or after from.
func next(text string, from int) (span, bool) {
	for i := nextClue(text, from); i < len(text); i = nextClue(text, i+1) {
		var found span
		switch b := text[i]; {
		case b == ':' && strings.HasPrefix(text[i:], "://"):
			found = urlPassword(text, i+len("://"))
		case b == ':' || b == '=':
			found = assigned(text, i)
		case b == '-' && strings.HasPrefix(text[i:], "---"):
			found = privateKey(text, i)
		case b == '-' && (i == 0 || text[i-1] == ' ' || text[i-1] == '`'):
			found = flagged(text, i)
		default:
			start, end := wordAround(text, from, i)
			found, i = atWord(text, start, end), max(i, end-1)
		}
		if found.end > found.start {
			return found, true
		}
	}
	return span{}, false
}

// wordAround returns the word that holds the letter at i, or that ends at the mark there.
func wordAround(text string, from, i int) (start, end int) {
	for start = i; start > from && isAlphanumeric(text[start-1]); {
		start--
	}
	if start > 0 && start < i && text[start-1] == '\\' && (text[start] == 'n' || text[start] == 't') {
		start++ // an escaped blank is not the word's first letter
	}
	for end = i; end < len(text) && isAlphanumeric(text[end]); {
		end++
	}
	return start, end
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
