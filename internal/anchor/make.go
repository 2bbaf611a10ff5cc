package anchor

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor/lex"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// Anchor takes the fingerprint of what now stands at a place.
func (c *Checker) Anchor(place Place) (Anchor, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if place.Symbol != "" && place.Start == 0 {
		if _, err := c.source(place.String()); err == nil { // the "#" is part of a file's name
			place = Place{Path: place.String()}
		}
	}
	s, err := c.source(place.Path)
	if err == nil && place.Symbol != "" {
		place, err = s.resolve(place)
	}
	if err != nil {
		return Anchor{}, err
	}
	start, end := 0, len(s.text)
	if place.Start > 0 {
		if start, end, err = s.offsetsOf(&place); err != nil {
			return Anchor{}, &store.FileError{Path: place.Path, Err: err}
		}
	}
	a := Anchor{Place: place}
	if a.Fingerprint, err = c.fingerprint(s.lexedBy(lex.Plain), place, start, end); err == nil {
		a.Fingerprint2, err = c.fingerprint(s, place, start, end)
	}
	return a, err
}

func (c *Checker) fingerprint(s *Source, place Place, start, end int) (string, error) {
	r := s.within(start, end)
	if r.len() == 0 {
		s = s.prose()
		r = s.within(start, end)
	}
	if place.Start == 0 {
		return fingerprintOf(s, r, true).String(), nil
	}
	if r.len() == 0 {
		return "", &store.FileError{Path: place.Path, Line: place.Start, Err: errors.New("only blank lines are there")}
	}
	f := fingerprintOf(s, s.trimmed(r), false)
	f.twinned = c.searchBeside(place.Path, f).State == Moved
	return f.String(), nil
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
