package hook

import (
	"bytes"
	"errors"
	"io"
	"time"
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
	next, ok := polled(in)
	if !ok {
		stop := make(chan struct{})
		defer close(stop)
		next = pumped(in, stop)
	}
	for object := (objectScanner{}); ; {
		switch chunk, err := next(); {
		case errors.Is(err, errSilent):
			return nil, err
		case err != nil && len(object.text) > 0:
			return nil, errTorn
		case err != nil || object.scan(chunk):
			return object.text, nil
		case object.skipped+len(object.text) > maxPayload:
			return nil, errTooLarge
		}
	}
}

// A source returns the next chunk, which is good until the next call, or errSilent, or why the input ended.
type source func() ([]byte, error)

func pumped(in io.Reader, stop <-chan struct{}) source {
	chunks := make(chan []byte)
	go pump(in, chunks, stop)
	return func() ([]byte, error) {
		// Two waits, since on a starved machine a timer can fire before the pump has had its turn.
		for _, wait := range []time.Duration{silence, grace} {
			select {
			case chunk, open := <-chunks:
				if !open {
					return nil, io.EOF
				}
				return chunk, nil
			case <-time.After(wait):
			}
		}
		return nil, errSilent
	}
}

func pump(in io.Reader, chunks chan<- []byte, stop <-chan struct{}) {
	defer close(chunks)
	for size := 4 << 10; ; size = min(4*size, 64<<10) {
		chunk := make([]byte, size)
		n, err := in.Read(chunk)
		select {
		case chunks <- chunk[:n]:
		case <-stop:
			return
		}
		if err != nil {
			return
		}
	}
}

// objectScanner finds where a JSON object ends, and leaves its validity to the decoder.
type objectScanner struct {
	text            []byte
	skipped, depth  int
	quoted, escaped bool
}

// scan takes the next chunk, and reports whether the object is whole or there is none.
func (s *objectScanner) scan(chunk []byte) bool {
	if len(s.text) == 0 {
		s.skipped += len(chunk)
		chunk = bytes.TrimLeft(chunk, " \t\r\n\ufeff") // PowerShell's pipes add the mark
		if len(chunk) > 0 && chunk[0] != '{' {
			return true
		}
	}
	for i, c := range chunk {
		switch {
		case s.escaped:
			s.escaped = false
		case c == '"':
			s.quoted = !s.quoted
		case s.quoted:
			s.escaped = c == '\\'
		case c == '{':
			s.depth++
		case c == '}':
			if s.depth--; s.depth == 0 {
				s.text = append(s.text, chunk[:i+1]...)
				return true
			}
		}
	}
	s.text = append(s.text, chunk...)
	return false
}
