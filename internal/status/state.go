// Package status keeps the live state of every agent session, in Agent Status Indicator's file.
//
// Hooks report what happens. Where a host fires no hook, a reader takes the evidence from
// the host's own files and from the process table. No state changes because time passed.
package status

import (
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
)

// State is what a session is doing.
type State = host.State

// The states.
const (
	Idle     = host.Idle
	Working  = host.Working
	Approval = host.Approval
	Error    = host.Failed
)

// States lists the states by rising priority.
func States() []State { return []State{Idle, Working, Approval, Error} }

// priority is negative for a word that is no state.
func priority(s State) int { return slices.Index(States(), s) }

// normalise takes a state as a person may have typed it into the file, and reports whether it is one.
func normalise(s *State) bool {
	*s = State(strings.ToLower(strings.TrimSpace(string(*s))))
	return priority(*s) >= 0
}

// All stands for each agent in an Update.
const All = "all"

// Agents lists the agents by the names of their hosts.
func Agents() []string { return slices.Sorted(slices.Values(all.Names())) }

// slots lists the agents that the file has an entry for: those that always have one, and those with a session.
func (b *Board) slots() (agents []string) {
	for _, h := range all.Hosts {
		if winner, _ := b.mostUrgent(h.Name); h.Life.Slot || winner.ID != "" {
			agents = append(agents, h.Name)
		}
	}
	return agents
}

func (s Session) life() *host.Life { return &all.Named(s.Agent).Life }

// SessionID returns the id under which a host's session is filed.
func SessionID(agent, hostID string) string { return agent + ":" + hostID }
