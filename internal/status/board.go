package status

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/store"
)

const (
	// forgetIdleAfter tidies the list of sessions whose end may never be reported. It changes no state.
	forgetIdleAfter = 24 * time.Hour
	// maxIdlePerProcess bounds what an editor or a server that never reports an end can pile up.
	maxIdlePerProcess = 32
)

type key struct{ agent, id string }

func (s Session) key() key { return key{s.Agent, s.ID} }

// Board is all the sessions.
type Board struct {
	sessions  map[key]Session
	updatedAt Seconds

	// These are the file as it was read, so that a rewrite loses no record and no field that we do not know.
	loaded   map[key]Session
	records  map[key]store.Value
	topLevel store.Fields
}

func emptyBoard() *Board {
	return &Board{sessions: map[key]Session{}, records: map[key]store.Value{}}
}

// Sessions returns the sessions, the most urgent first.
func (b *Board) Sessions() []Session { return slices.SortedFunc(maps.Values(b.sessions), byUrgency) }

// Highest returns the state that a single light shows for sessions.
func Highest(sessions []Session) State {
	if len(sessions) == 0 {
		return Idle
	}
	return slices.MinFunc(sessions, byUrgency).State
}

func (b *Board) session(agent, id string) (Session, bool) {
	found, ok := b.sessions[key{agent, id}]
	found.Agent, found.ID = agent, id
	return found, ok
}

func (b *Board) put(s Session) { b.sessions[s.key()] = s }

func (b *Board) changed() bool { return !maps.Equal(b.sessions, b.loaded) }

// settle brings every session up to date with what no hook reports.
func (b *Board) settle(now time.Time) {
	b.prune(now)
	for _, s := range b.sessions {
		s.weighEvidence(SecondsOf(now))
		b.put(s)
	}
}

// prune drops the sessions that are over.
func (b *Board) prune(now time.Time) {
	byProcess := map[process.ID][]key{}
	for at, s := range b.sessions {
		byProcess[s.Process()] = append(byProcess[s.Process()], at)
	}
	for id, keys := range byProcess {
		gone := id.Gone()
		var idle []key
		for _, at := range keys {
			switch s := b.sessions[at]; {
			case gone, s.State == Idle && s.forgotten(now):
				delete(b.sessions, at)
			case s.State == Idle && id.PID != 0:
				idle = append(idle, at)
			}
		}
		if len(idle) > maxIdlePerProcess {
			slices.SortFunc(idle, func(x, y key) int { return byUrgency(b.sessions[x], b.sessions[y]) })
			for _, at := range idle[maxIdlePerProcess:] {
				delete(b.sessions, at)
			}
		}
	}
}

// forgotten is never true of a session whose process ends with it.
func (s Session) forgotten(now time.Time) bool {
	ownProcess := s.PID != 0 && (s.Agent == Claude || s.Agent == Gemini)
	return !ownProcess && s.Age(now) > forgetIdleAfter
}

// mostUrgent returns the session that stands for an agent, and how many of its sessions are not idle.
func (b *Board) mostUrgent(agent string) (winner Session, active int) {
	for _, s := range b.sessions {
		if s.Agent != agent {
			continue
		}
		if byUrgency(s, winner) < 0 {
			winner = s
		}
		if s.State != Idle {
			active++
		}
	}
	winner.State = cmp.Or(winner.State, Idle)
	return winner, active
}
