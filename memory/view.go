package memory

import (
	"context"

	"github.com/sessionorchestrator/session-orchestrator/memory/internal/index"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

type (
	// View is the learnings as they were at one moment, for one goroutine, which closes it. It
	// answers List, OfType, Search, Find, Latest, Revisions, Census and Damage; ForPrompt, ForFiles, ForCommand and
	// ForFailure; and WhyAtStart and WhyAtPrompt. It reads only what it chose.
	View = index.Memory
	// Entry is a Learning with all that was found out about it, such as its State and each anchor's fate.
	Entry = index.Entry
	// Key stands for a learning's id in a session's state.
	Key = index.Key
	// Overview counts the learnings by their State, and has the best of them.
	Overview = index.Overview
	// State is whether a learning is in use, or why not.
	State = index.State
	// AtStart is where a learning ranks when a session starts.
	AtStart = index.AtStart
	// AtPrompt is how a learning matches a prompt.
	AtPrompt = index.AtPrompt
	// CodeChange is what became of one anchor or name of a stale learning.
	CodeChange = index.CodeChange
	// Damage is what could not be read of a ledger, which is never the same as its being empty.
	Damage = record.Damage
	// Faults are the lines with one kind of Damage: how many, and the first few.
	Faults = record.Faults
	// Card is a page of notes on the person, or on the agent.
	Card = record.Card
)

// The states. A learning is Doubted at a confidence of 0.3 or less, and Elsewhere where only another branch has its code.
const (
	Active    = index.Active
	Expired   = index.Expired
	Doubted   = index.Doubted
	Elsewhere = index.Elsewhere
	Archived  = index.Archived
)

// At a start, the learnings about the session's subfolder come first, and then those about files that its branch has changed.
const (
	InFolder = index.InFolder
	OnBranch = index.OnBranch
)

// BannerSize is how many learnings a person is shown at a start.
const BannerSize = index.BannerSize

// PerPrompt is the most learnings that one prompt brings.
const PerPrompt = index.PerPrompt

// Read opens a View.
func (s *Store) Read() *View { return index.Open(s.env()) }

// Survey is the Overview that a session starts with.
func (s *Store) Survey() Overview { return index.Survey(s.env()) }

// Settle searches a large project for the names that have left their places, which a Survey leaves for later.
func (s *Store) Settle() { index.Settle(s.env()) }

// Changes says what made a learning stale, with the old lines where git has them. It runs git, and so is not for a hook.
func (s *Store) Changes(ctx context.Context, e Entry) []CodeChange {
	found, _ := s.env().Project()
	return index.Changes(ctx, found, e)
}

// Arrive is Survey for a host's session. First it takes in the saves that wait in any worktree, and removes
// the caches of checkouts that are gone. It reports whether TakeIn would then have more to do.
func (s *Store) Arrive() (found Overview, behind bool) { return s.writer().Arrive() }

// Cards returns the cards that say anything, and why others could not be read.
func (s *Store) Cards() (cards []Card, unread []error) {
	env := s.env()
	found, _ := env.Project()
	return record.ReadCards(found, env.Dirs)
}

// Framed returns learnings as notes for the model, under a heading. Call is how its shell reaches us.
func Framed(heading string, entries []Entry, call string) string {
	return index.Framed(heading, entries, call)
}

// FormerPaths returns where the anchored code in file stood before, by the keys of a session's state.
func FormerPaths(file string, keys []string) []string { return index.FormerPaths(file, keys) }

// UserCard is the name of the Card on the person.
const UserCard = record.UserCard
