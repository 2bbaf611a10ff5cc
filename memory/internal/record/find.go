package record

import (
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

// ErrUnknownID means that no learning's id starts as the user typed it.
var ErrUnknownID = errors.New("no such learning")

// Find returns the learning with this id, or else the only one whose id starts so,
// and the place that learnings gave with it.
func Find[Place any](learnings iter.Seq2[Place, Learning], prefix string) (at Place, found Learning, err error) {
	var ids []string
	for place, l := range learnings {
		switch {
		case l.Forgotten() || prefix == "":
		case l.ID == prefix:
			return place, l, nil
		case len(l.ID) >= len(prefix) && strings.EqualFold(l.ID[:len(prefix)], prefix):
			at, found, ids = place, l, append(ids, secret.Mask(l.ID))
		}
	}
	switch {
	case len(ids) == 0:
		err = UnknownID(prefix)
	case len(ids) > 1:
		err = &term.Problem{What: fmt.Sprintf("%q is ambiguous: it starts the ids %s", prefix, term.List(ids, 3)), Next: "give more of the id"}
	}
	return at, found, err
}

// UnknownID is ErrUnknownID, worded for the user.
func UnknownID(prefix string) error {
	return &term.Problem{
		What: fmt.Sprintf("no learning has an id starting with %q", prefix),
		Next: "list them with: " + self.Name + " memory list --all", Err: ErrUnknownID,
	}
}
