package record

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// value is valid JSON as it was written, or empty. Ledgers are edited by hand and by
// models, so a field of the wrong type must cost that field, and not the record.
type value store.Value

func (v value) absent() bool { return v == "" || v == "null" || v == `""` }

// text is empty unless v is a string.
func (v value) text() string { return store.Value(v).Text() }

// name reads an id, which some files give as a number.
func (v value) name() string {
	if v != "" && v[0] >= '0' && v[0] <= '9' {
		return string(v)
	}
	return v.text()
}

// texts reads a list of strings, or one string as a list of one.
func (v value) texts() []string { return store.Value(v).Texts() }

// prose reads a string, or a list of them as one.
func (v value) prose() string {
	if store.Value(v).IsArray() {
		return strings.Join(v.texts(), "; ")
	}
	return v.text()
}

// number also reads one in quotes, where it may have a decimal comma.
func (v value) number() (number float64, quoted, ok bool) {
	text := string(v)
	if quoted = store.Value(v).IsString(); quoted {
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
		if text := v.text(); strings.TrimSpace(text) != "" {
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
