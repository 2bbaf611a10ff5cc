package claims

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

// The types of edge: the first two on the new document, the others on the old.
const (
	supersedes   = "supersedes"
	amends       = "amends"
	supersededBy = "superseded-by"
	amendedBy    = "amended-by"
)

// Retire takes a claim out of force, and reports whether it was already.
func (s *Store) Retire(c *Claim) (already bool) {
	if c.Enforcement == Retired {
		return true
	}
	c.Enforcement = Retired
	s.claims.put(c)
	return false
}

// Retract marks the document at a path as withdrawn by its author.
func (s *Store) Retract(path string) (*Document, error) {
	d, err := s.realDocument(path)
	if err != nil {
		return nil, err
	}
	d.Lifecycle = Retracted
	s.documents.put(d)
	return d, nil
}

// Succession says that one document replaces another, or some of its propositions.
type Succession struct {
	New, Old string
	// Type is "supersedes", which is the default, or "amends".
	Type         string
	Propositions []string
}

// Supersede links two documents, and marks the old one.
func (s *Store) Supersede(succession *Succession) (newer, older *Document, err error) {
	if err := s.settle(succession); err != nil {
		return nil, nil, err
	}
	if newer, err = s.realDocument(succession.New); err != nil {
		return nil, nil, err
	}
	if older, err = s.realDocument(succession.Old); err != nil {
		return nil, nil, err
	}
	reverse, lifecycle := supersededBy, Superseded
	if succession.Type == amends {
		reverse, lifecycle = amendedBy, Amended
	}
	newer.link(Edge{Type: succession.Type, Target: older.ID, Propositions: succession.Propositions})
	older.link(Edge{Type: reverse, Source: newer.ID, Propositions: succession.Propositions, Derived: true})
	if lifecycle == Superseded || older.Lifecycle == Active { // an amendment does not bring a document back
		older.Lifecycle = lifecycle
	}
	s.documents.put(newer)
	s.documents.put(older)
	return newer, older, nil
}

func (s *Store) settle(succession *Succession) error {
	if err := choose("--type", &succession.Type, supersedes, amends); err != nil {
		return err
	}
	listed := "see their ids with: " + Command + " status --json --doc " + succession.Old
	switch {
	case s.sameFile(succession.New)(succession.Old):
		return errors.New("a document cannot replace itself")
	case succession.Type == supersedes && len(succession.Propositions) > 0:
		return errors.New("--propositions goes with --type amends")
	case succession.Type == amends && len(succession.Propositions) == 0:
		return &term.Problem{What: "an amendment needs --propositions", Next: listed}
	}
	for _, id := range succession.Propositions {
		if _, known := s.propositions.byID[id]; !known {
			return &term.Problem{What: fmt.Sprintf("no proposition has the id %q", id), Next: listed}
		}
	}
	return nil
}

// realDocument is documentAt for a path that is a file, or that the store knows as one.
func (s *Store) realDocument(path string) (*Document, error) {
	known := slices.ContainsFunc(documentIDs(path), func(id string) bool { return s.documents.byID[id] != nil })
	if !known {
		if _, err := s.read(path); err != nil {
			return nil, err
		}
	}
	return s.documentAt(path), nil
}

// link adds an edge, or adds its propositions to the one that is there.
func (d *Document) link(edge Edge) {
	i := slices.IndexFunc(d.Edges, func(e Edge) bool { return e.Type == edge.Type && e.Target == edge.Target && e.Source == edge.Source })
	if i < 0 {
		d.Edges = append(d.Edges, edge)
		return
	}
	for _, id := range edge.Propositions {
		if !slices.Contains(d.Edges[i].Propositions, id) {
			d.Edges[i].Propositions = append(d.Edges[i].Propositions, id)
		}
	}
}

// LiveClaims returns the ids of a document's claims that are not retired.
func (s *Store) LiveClaims(d *Document) []string {
	ids := []string{}
	for _, c := range s.claims.all {
		if c.DocumentID == d.ID && c.Enforcement != Retired {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

// successors returns the paths of the documents that replace or amend d.
func (s *Store) successors(d *Document) []string {
	var paths []string
	for _, edge := range d.Edges {
		if newer, ok := s.documents.byID[edge.Source]; ok {
			paths = append(paths, newer.Path)
		}
	}
	return paths
}
