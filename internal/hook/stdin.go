package hook

import (
	"errors"
	"io"
	"time"

	"github.com/goccy/go-json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// A host may send nothing for silence and grace together.
	silence    = 200 * time.Millisecond
	grace      = 100 * time.Millisecond
	maxPayload = 64 << 20
)

var (
	errSilent   = errors.New("no event came on standard input within 300 ms")
	errTooLarge = errors.New("the event is over the limit of 64 MiB")
	errTorn     = errors.New("the event on standard input was cut off")
)

// readPayload returns the first JSON object without waiting for the end of the input,
// which some hosts hold open. Input that is empty or no object comes back as nil.
func readPayload(in io.Reader) ([]byte, error) {
	limited := &io.LimitedReader{R: impatient(in), N: maxPayload}
	text := transform.NewReader(limited, unicode.BOMOverride(transform.Nop)) // PowerShell's pipes add the mark
	decoder := jsontext.NewDecoder(text, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	kind := decoder.PeekKind()
	if kind != '{' && kind != 0 { // 0 is a failure, which the read names
		return nil, nil
	}
	switch object, err := decoder.ReadValue(); {
	case err == nil:
		return object, nil
	case errors.Is(err, errSilent):
		return nil, errSilent
	case limited.N == 0:
		return nil, errTooLarge
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errTorn
	}
	return nil, nil
}

// timed fails with errSilent when a read takes too long, and leaves that read behind.
type timed struct{ in io.Reader }

func (t timed) Read(p []byte) (int, error) {
	var n int
	chunk, done := make([]byte, len(p)), make(chan error, 1)
	go func() {
		var err error
		n, err = t.in.Read(chunk)
		done <- err
	}()
	// Two waits, since on a starved machine a timer can fire before the read has had its turn.
	for _, wait := range []time.Duration{silence, grace} {
		select {
		case err := <-done:
			return copy(p, chunk[:n]), err
		case <-time.After(wait):
		}
	}
	return 0, errSilent
}
