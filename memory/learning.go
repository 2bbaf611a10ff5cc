package memory

import (
	"time"

	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// Freshness is how the code that a learning is anchored to has fared.
type Freshness string

// The freshnesses. Changed and Missing are stale.
const (
	Unanchored Freshness = "unanchored"
	Unchanged  Freshness = "unchanged"
	Moved      Freshness = "moved"
	Changed    Freshness = "changed"
	Missing    Freshness = "missing"
	// Unknown is for an anchor that cannot be checked, as when no content was stored with it.
	Unknown Freshness = "unknown"
)

// Scope is whom a learning reaches.
type Scope = record.Scope

// The scopes.
const (
	// Project reaches this clone's worktrees, and the team after Share.
	Project = record.Project
	// Private reaches this clone's worktrees, and is never shared.
	Private = record.Private
	// User reaches every project of this person.
	User = record.User
)

// Learning is one thing that a project remembers. Secrets in its text are masked,
// but the text comes from the repository and is no more to be trusted than that.
type Learning struct {
	ID       string
	Type     string
	Subject  string
	Insight  string
	Evidence string
	// Confidence is from 0 to 1. A learning is active only above 0.3.
	Confidence float64
	// Files are those that the learning names, as slash-separated paths in the project.
	Files   []string
	Created time.Time
	// Expires is zero for a learning that does not, as no anchored one does.
	Expires   time.Time
	Freshness Freshness
	Scope     Scope
	Pinned    bool
}
