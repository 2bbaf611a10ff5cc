package anchor

import (
	"slices"
	"strings"
	"unicode"
)

// maxOpenedForQuote stands for both bounds on the files that are read. A quote does not know its file's size, by which they are chosen.
const maxOpenedForQuote = 400

// Follow returns the file to which a quote has gone from the one at a path, as Check finds it for an Anchor.
// A sentence is read as prose.
func (c *Checker) Follow(path string, q Quote, sentence bool) (to string, ok bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	what, found := soughtQuote{Quote: q, sentence: sentence}, Result{State: Missing}
	if s, err := c.source(path); gone(err) {
		found = c.findRenamed(path, what)
	} else if err == nil && what.leftItsFile(s) {
		if found = c.searchBeside(path, what); found.State != Moved {
			return "", false
		}
	}
	return found.Place.Path, found.State != Missing
}

// Twinned reports whether a file beside the one at a path has a copy of some quoted code.
func (c *Checker) Twinned(path string, q Quote) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.searchBeside(path, soughtQuote{Quote: q, unchanged: true}).State == Moved
}

type soughtQuote struct {
	Quote
	sentence bool
	// unchanged says that only a copy will do.
	unchanged bool
}

func (q soughtQuote) hadTwin() bool { return q.Twinned }

func (q soughtQuote) bounds() (size, beside, afar int) {
	return 2 * (q.Near + len(q.Exact)), maxOpenedForQuote, maxOpenedForQuote
}

func (q soughtQuote) couldFill(size int, _ bool) bool { return size >= len(q.Exact)/4 }

// mayBeIn asks for the quote's longest word, and of a copy for all of them.
func (q soughtQuote) mayBeIn(s *Source, _ bool) bool {
	words := strings.FieldsFunc(q.widened().Exact, func(r rune) bool { return !unicode.IsLetter(r) })
	if q.unchanged {
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(s.text, word) })
	}
	return len(words) > 0 && strings.Contains(s.text, slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) }))
}

// traceIn is false for a quote that is blank.
func (q soughtQuote) traceIn(s *Source) (trace, bool) {
	wider := q.Quote
	if !q.sentence {
		wider = q.widened()
	}
	e := wider.readAs(s.syntax)
	if q.sentence || e.quoted.len() == 0 {
		s = s.prose()
		e = wider.readAs(s.syntax)
	}
	if e.quoted.len() == 0 {
		return trace{}, false
	}
	return e.trace(s, q.sentence), true
}

func (q soughtQuote) foundIn(s *Source, sameName bool) (Place, State) {
	t, ok := q.traceIn(s)
	if !ok {
		return Place{}, Missing
	}
	if q.unchanged {
		return t.movedInto(s, sameName)
	}
	return t.foundIn(s, sameName)
}

func (q soughtQuote) leftItsFile(s *Source) bool {
	t, ok := q.traceIn(s)
	if !ok {
		return false
	}
	_, state := t.find(t.reading(s))
	return t.leftItsFile(s, state)
}
