package status

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

const (
	// forgetIdleAfter tidies the list of sessions whose end may never be reported. It changes no state.
	forgetIdleAfter = 24 * time.Hour
	// forgetEndedAfter outlasts any hook that was still running when its session ended.
	forgetEndedAfter = time.Minute
	// maxIdlePerProcess bounds what a server or a script that never reports an end can pile up.
	// The sessions with no known process count as one process's.
	maxIdlePerProcess = 32
	// maxEndedPerProcess keeps a run of short sessions from slowing every hook down.
	maxEndedPerProcess = 4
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

// Sessions returns the sessions that have not ended, the most urgent first.
func (b *Board) Sessions() []Session {
	return slices.DeleteFunc(slices.SortedFunc(maps.Values(b.sessions), byUrgency), Session.ended)
}

// Highest returns the state that a single light shows for sessions.
func Highest(sessions []Session) State {
	if len(sessions) == 0 {
		return Idle
	}
	return slices.MinFunc(sessions, byUrgency).State
}

func (b *Board) session(agent, id string) (Session, bool) {
	id = strings.ToValidUTF8(id, "\uFFFD") // as the file will hold it
	found, ok := b.sessions[key{agent, id}]
	found.Agent, found.ID = agent, id
	return found, ok
}

func (b *Board) put(s Session) { b.sessions[s.key()] = s }

func (b *Board) changed() bool { return !maps.Equal(b.sessions, b.loaded) }

// settle brings every session up to date with what no hook reports.
func (b *Board) settle(now time.Time) {
	b.prune(now)
	files := hostFiles{}
	for _, s := range b.sessions {
		s.weighEvidence(files, SecondsOf(now))
		b.put(s)
	}
}

// prune drops the sessions that are over.
func (b *Board) prune(now time.Time) {
	gone := map[process.ID]bool{}
	idle, ended := map[process.ID][]Session{}, map[process.ID][]Session{}
	for at, s := range b.sessions {
		id := s.Process()
		if _, asked := gone[id]; !asked {
			gone[id] = id.Gone()
		}
		switch {
		case gone[id], s.forgotten(now):
			delete(b.sessions, at)
		case s.ended():
			ended[id] = append(ended[id], s)
		case s.State == Idle:
			idle[id] = append(idle[id], s)
		}
	}
	b.keepNewest(idle, maxIdlePerProcess)
	b.keepNewest(ended, maxEndedPerProcess)
}

func (b *Board) keepNewest(byProcess map[process.ID][]Session, most int) {
	for _, sessions := range byProcess {
		slices.SortFunc(sessions, byUrgency)
		for _, s := range sessions[min(most, len(sessions)):] {
			delete(b.sessions, s.key())
		}
	}
}

// forgotten reports whether an idle session has been kept long enough.
func (s Session) forgotten(now time.Time) bool {
	switch {
	case s.State != Idle:
		return false
	case s.ended():
		return now.Sub(s.UpdatedAt.time()) > forgetEndedAfter
	case s.PID != 0 && s.life().Single:
		return false // its process ends with it
	}
	return s.Age(now) > forgetIdleAfter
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
