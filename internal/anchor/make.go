package anchor

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// Anchor takes the fingerprint of what now stands at a place.
func (c *Checker) Anchor(place Place) (Anchor, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	s, err := c.source(place.Path)
	if err != nil {
		return Anchor{}, err
	}
	start, end := 0, len(s.text)
	if place.Start > 0 {
		if start, end, err = s.offsetsOf(&place); err != nil {
			return Anchor{}, &store.FileError{Path: place.Path, Err: err}
		}
	}
	r := s.within(start, end)
	if r.len() == 0 {
		s = s.prose()
		r = s.within(start, end)
	}
	if r.len() == 0 && place.Start > 0 {
		return Anchor{}, &store.FileError{Path: place.Path, Line: place.Start, Err: errors.New("only blank lines are there")}
	}
	f := fingerprintOf(s, r, place.Start == 0)
	f.twinned = f.line > 0 && c.searchBeside(place.Path, f).State == Moved
	return Anchor{place, f.String()}, nil
}

// offsetsOf returns the bytes of a place's lines, and cuts the place off at the last line.
func (s *Source) offsetsOf(place *Place) (start, end int, err error) {
	if s.binary() {
		return 0, 0, errors.New("is not text, so it has no lines")
	}
	lines := s.lineAt(len(strings.TrimSuffix(s.text, "\n")))
	start, ok := offsetOfLine(s.text, place.Start)
	if !ok {
		return 0, 0, fmt.Errorf("ends at line %d, before line %d", lines, place.Start)
	}
	place.End = min(max(place.Start, place.End), lines)
	end, _ = offsetOfLine(s.text, place.End+1)
	return start, end, nil
}
