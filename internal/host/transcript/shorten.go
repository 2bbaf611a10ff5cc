package transcript

import (
	"bufio"
	"bytes"
	"errors"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// A shortener reads JSON text and keeps the start of each long string: images, and the
// output of commands, make lines of many megabytes around a few words that matter.
type shortener struct {
	// unwanted are the marks of text of which nothing is kept.
	unwanted []string
	kept     []byte
	// inString is set between quotes, and room is then how much more of the string is kept.
	inString bool
	room     int
	// escaped is set after a backslash, and digits counts what is missing of a \u escape.
	escaped bool
	digits  int
}

// read takes the text up to a delimiter, and returns how long that was.
func (s *shortener) read(from *bufio.Reader, delimiter byte) (length int64, err error) {
	*s = shortener{unwanted: s.unwanted, kept: s.kept[:0]}
	wanted := true
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		part, err = from.ReadSlice(delimiter)
		if length == 0 {
			wanted = !slices.ContainsFunc(s.unwanted, func(mark string) bool { return bytes.Contains(part[:min(len(part), 1<<10)], []byte(mark)) })
		}
		switch {
		case !wanted || len(s.kept) > MaxLine:
		case length == 0 && !errors.Is(err, bufio.ErrBufferFull): // nearly every line
			s.kept = append(s.kept, part...)
		default:
			s.add(part)
		}
		length += int64(len(part))
	}
	return length, err
}

func (s *shortener) add(part []byte) {
	for _, b := range part {
		keep := true
		switch {
		case !s.inString:
			s.inString, s.room = b == '"', MaxText
		case s.escaped:
			if s.escaped, keep = false, s.room >= 0; b == 'u' {
				s.digits = 4
			}
		case s.digits > 0:
			s.digits, keep = s.digits-1, s.room >= 0
		case b == '"':
			s.inString = false
		default: // an escape is kept or dropped whole
			s.room = max(s.room-1, -1)
			s.escaped, keep = b == '\\', s.room >= 0
		}
		if keep {
			s.kept = append(s.kept, b)
		}
	}
}

// object returns what was read, if it is a JSON object.
func (s *shortener) object() (store.Value, bool) {
	if len(s.kept) == 0 || len(s.kept) > MaxLine {
		return "", false
	}
	value, _ := store.ParseValue(bytes.TrimPrefix(s.kept, []byte("\ufeff")))
	if !value.IsObject() {
		return "", false
	}
	return value, true
}
