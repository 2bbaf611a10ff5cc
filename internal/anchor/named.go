package anchor

import (
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor/symbol"
)

func (s *Source) definitions() symbol.File {
	if s.defined == nil {
		s.defined = new(symbol.Read(s.name, s.text))
	}
	return *s.defined
}

// definitionAt returns the definition of a place's symbol that has some of its lines, or else the only one.
func (s *Source) definitionAt(place Place) (Place, bool) {
	found := s.definitions().Named(place.Symbol)
	i := slices.IndexFunc(found, func(d symbol.Definition) bool { return d.First <= place.End && place.Start <= d.Last })
	if i < 0 && len(found) != 1 {
		return place, false
	}
	place.Start, place.End = found[max(0, i)].First, found[max(0, i)].Last
	return place, true
}

// resolve gives a place that has a symbol the lines of its definition. One that has lines too keeps them if the name is gone.
func (s *Source) resolve(place Place) (Place, error) {
	if place.Start == 0 {
		d, err := s.definitions().One(place.Symbol)
		place.Start, place.End = d.First, d.Last
		return place, err
	}
	place, ok := s.definitionAt(place)
	if !ok {
		place.Symbol = ""
	}
	return place, nil
}

// byName corrects a verdict on the tokens by what the name now defines: a section
// that has grown has changed, and a definition is never taken for its neighbour.
func (f fingerprint) byName(s *Source, name string, found Result) Result {
	found.Place.Symbol = name
	defined, ok := s.definitionAt(found.Place)
	switch {
	case !ok && found.State == Changed && len(s.definitions().Named(name)) == 0:
		found.State = Missing
	case !ok:
	case !found.State.Fresh():
		found.State, found.Place = Changed, defined
	default:
		s = f.reading(s)
		start, end, _ := s.offsetsOf(&defined)
		if overlaps := defined.Start <= found.Place.End && found.Place.Start <= defined.End; !overlaps || s.trimmed(s.within(start, end)).len() != f.tokens {
			found.State, found.Place = Changed, defined
		}
	}
	return found
}
