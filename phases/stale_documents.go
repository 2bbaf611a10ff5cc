package phases

import (
	"context"
	"fmt"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
)

// How many stale documents each reader is told of by name.
const (
	staleForPerson = 3
	staleForModel  = 8
)

func staleDocumentsPhase() phase {
	var place claims.Place
	return phase{
		name: "stale-documents",
		gate: func(s *start) string {
			var found bool
			if place, found = claims.Locate(s.env); !found {
				return "no claims store"
			}
			return ""
		},
		run: func(_ context.Context, s *start) ([]block, error) { return nameStaleDocuments(s, place) },
	}
}

func nameStaleDocuments(s *start, place claims.Place) ([]block, error) {
	documents, err := place.Stale(s.env)
	if store.Missing(err) { // a folder of that name, but some other tool's
		return nil, nil
	}
	if len(documents) == 0 {
		return nil, err
	}
	var lines, open []string
	for _, d := range documents {
		path := term.CutBytes(term.Inert(place.FromProject(s.env, d.Path)), 120)
		lines = append(lines, fmt.Sprintf("- %s: %s", path, d.Why))
		if !d.Settled {
			open = append(open, path)
		}
	}
	if len(lines) > staleForModel {
		lines = append(lines[:staleForModel], fmt.Sprintf("- and %d more", len(lines)-staleForModel))
	}
	heading := fmt.Sprintf("These documents are stale: check what they say against the code before you rely on it. "+
		"See which sentences with: %s claims status --doc PATH", all.Call(s.env))
	blocks := []block{say(model, keep, term.Frame(heading, lines))}
	if len(open) > 0 && s.Source != Compact {
		blocks = append(blocks, say(person, keep, fmt.Sprintf("⚠ %s: %s\n  See why with: %s check",
			term.Count(len(open), "stale document"), term.List(open, staleForPerson), claims.Command)))
	}
	return blocks, nil
}
