// Package recall chooses among a project's learnings: the best ones, those about a
// file, and those that match some words.
package recall

import (
	"github.com/sessionorchestrator/session-orchestrator/internal/ledger"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/store"
)

// Overview is the state of a project's learnings.
type Overview struct {
	// Active counts those that can be shown, the Stale among them.
	Active, Stale, Expired int
	Damage                 ledger.Damage
	// Secret is the first line that holds what looks like a secret, or nil.
	Secret *store.FileError
}

// Survey reads the learnings of the project around env.
func Survey(env *project.Env) Overview {
	found, ok := env.Project()
	if !ok {
		return Overview{}
	}
	learnings, damage := ledger.ReadLearnings(found)
	overview := Overview{Damage: damage}
	for _, l := range learnings {
		switch {
		case l.Confidence <= ledger.Floor:
		case l.Anchors == nil && !l.Expires.IsZero() && !l.Expires.After(env.Now):
			overview.Expired++
		default:
			overview.Active++
		}
	}
	return overview
}
