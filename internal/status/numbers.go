package status

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

// Seconds is an instant as the file holds it: seconds since 1970, with a fraction.
type Seconds float64

// SecondsOf keeps the microseconds of t.
func SecondsOf(t time.Time) Seconds { return Seconds(t.UnixMicro()) / 1e6 }

// ParseSeconds also takes JavaScript's milliseconds, and refuses what no clock could have said.
func ParseSeconds(text string) (Seconds, error) {
	const year5000 = 1e11
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if n >= year5000 {
		n /= 1000
	}
	if err == nil && n >= 0 && n < year5000 {
		return Seconds(n), nil
	}
	return 0, fmt.Errorf("%q is not a time in seconds since 1970", term.Cut(text, 40))
}

// UnmarshalJSON also takes a quoted number.
func (s *Seconds) UnmarshalJSON(raw []byte) (err error) {
	if string(raw) != "null" {
		*s, err = ParseSeconds(strings.Trim(string(raw), `"`))
	}
	return err
}

func (s Seconds) time() time.Time { return time.UnixMicro(int64(math.Round(float64(s) * 1e6))) }

// MarshalJSON never uses an exponent.
func (s Seconds) MarshalJSON() ([]byte, error) { return []byte(s.encode()), nil }

func (s Seconds) encode() store.Value {
	return store.Value(strconv.FormatFloat(float64(s), 'f', -1, 64))
}

// Integer is a whole number that another program may have written back as "7" or 7.0.
type Integer int64

// UnmarshalJSON takes either.
func (i *Integer) UnmarshalJSON(raw []byte) (err error) {
	if string(raw) != "null" {
		*(*int64)(i), err = strconv.ParseInt(strings.TrimSuffix(strings.Trim(string(raw), `"`), ".0"), 10, 64)
	}
	return err
}

// MarshalJSON writes a plain number.
func (i Integer) MarshalJSON() ([]byte, error) { return []byte(i.encode()), nil }

func (i Integer) encode() store.Value { return store.Value(strconv.FormatInt(int64(i), 10)) }
