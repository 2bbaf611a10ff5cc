package ledger

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/store"
)

// Reasons for which a line is no record.
var (
	errMergeMarker = errors.New("a merge conflict marker")
	errNotObject   = errors.New("not a JSON object")
	errNotJSON     = errors.New("not one whole JSON object")
	errTooLong     = errors.New("longer than 1 MiB")
)

// value is a field as it was written. Ledgers are edited by hand and by models,
// so a field of the wrong type must cost that field, and not the record.
type value []byte

func (v *value) UnmarshalJSON(text []byte) error {
	*v = bytes.Clone(text)
	return nil
}

func decodeLine[Record any](line []byte, into *Record) error {
	switch line = trimLine(line); {
	case bytes.HasPrefix(line, []byte("{")):
		if json.Unmarshal(line, into) != nil {
			return errNotJSON
		}
		return nil
	case len(line) >= 7 && strings.IndexByte("<=>|", line[0]) >= 0 && bytes.Count(line[:7], line[:1]) == 7:
		return errMergeMarker
	}
	return errNotObject
}

// trimLine also drops the byte-order mark that joining two files leaves inside one.
func trimLine(line []byte) []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
}

func (v value) absent() bool { return len(v) == 0 || string(v) == "null" || string(v) == `""` }

// text is empty unless v is a string.
func (v value) text() string {
	if len(v) < 2 || v[0] != '"' {
		return ""
	}
	if inner := v[1 : len(v)-1]; bytes.IndexByte(inner, '\\') < 0 && utf8.Valid(inner) {
		return string(inner)
	}
	var text string
	_ = json.Unmarshal(v, &text) // the line was valid
	return text
}

// name reads an id, which some files give as a number.
func (v value) name() string {
	if len(v) > 0 && v[0] >= '0' && v[0] <= '9' {
		return string(v)
	}
	return v.text()
}

// texts reads a list of strings, or one string as a list of one.
func (v value) texts() []string {
	items := []value{v}
	if bytes.HasPrefix(v, []byte("[")) {
		items = nil
		_ = json.Unmarshal(v, &items) // the line was valid
	}
	var texts []string
	for _, item := range items {
		if text := item.text(); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// number also reads one in quotes, where it may have a decimal comma.
func (v value) number() (number float64, quoted, ok bool) {
	text := string(v)
	if quoted = bytes.HasPrefix(v, []byte(`"`)); quoted {
		text = strings.Replace(strings.TrimSpace(v.text()), ",", ".", 1)
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, quoted, err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}

// time reads a date, or seconds or milliseconds since 1970. It is zero for anything else.
func (v value) time() time.Time {
	if v.absent() {
		return time.Time{}
	}
	if t, ok := store.ParseTime(v.text()); ok {
		return t
	}
	// As seconds or as milliseconds, these span the years 1973 to 5138.
	switch number, _, _ := v.number(); {
	case number >= 1e8 && number < 1e11:
		return time.UnixMilli(int64(number * 1000)).UTC()
	case number >= 1e11 && number < 1e14:
		return time.UnixMilli(int64(number)).UTC()
	}
	return time.Time{}
}

func firstText(values ...value) string {
	for _, v := range values {
		if text := v.text(); text != "" {
			return text
		}
	}
	return ""
}

func firstTime(values ...value) time.Time {
	for _, v := range values {
		if t := v.time(); !t.IsZero() {
			return t
		}
	}
	return time.Time{}
}
