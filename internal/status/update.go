package status

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

const (
	maxMessage = 500  // characters; more are cut
	maxName    = 1024 // bytes of an id or an event's name
)

// Update sets a state outright: it comes from the command line, the socket or `status exec`.
type Update struct {
	Agent   string
	State   State
	Message string
	// Session is the whole id. Without one, Idle clears the agent and another state is its manual session's.
	Session string
	Event   string
	Turn    string
	// ObservedAt is when the sender saw the state, if that was not just now.
	ObservedAt Seconds

	// Run is set by the program that runs the session itself.
	Run *Run
}

// Run is where a session runs, as its wrapper knows.
type Run struct {
	Project string
	// Process is zero once the run is over, so that its outcome stays.
	Process process.ID
	// Formerly is an id that the session no longer goes by.
	Formerly string
}

// Check says what is wrong with an update, in the socket protocol's words.
func (u Update) Check() error {
	switch {
	case u.Agent != All && !slices.Contains(Agents(), u.Agent):
		return fmt.Errorf("invalid agent: %s", term.Cut(u.Agent, 80))
	case priority(u.State) < 0:
		return fmt.Errorf("invalid state: %s", term.Cut(string(u.State), 80))
	case max(len(u.Session), len(u.Event), len(u.Turn)) > maxName:
		return fmt.Errorf("a session, event or turn is over the limit of %d bytes", maxName)
	}
	return nil
}

// resets reports whether the update clears everything, and so may replace a file that cannot be read.
func (u Update) resets() bool { return u.Agent == All && u.State == Idle && u.Session == "" }

// Apply stores an update, unless it is out of date. It tells warn if it sets an unreadable file aside.
func (f File) Apply(u Update, now time.Time, warn func(error)) error {
	if err := u.Check(); err != nil {
		return err
	}
	if u.resets() {
		if err := f.setAside(now, warn); err != nil {
			return err
		}
	}
	_, err := f.change(now, func(b *Board) {
		b.prune(now)
		if u.resets() {
			clear(b.sessions)
			return
		}
		agents := []string{u.Agent}
		if u.Agent == All {
			agents = b.slots()
		}
		for _, agent := range agents {
			b.apply(agent, u, SecondsOf(now))
		}
	})
	return err
}

func (b *Board) apply(agent string, u Update, now Seconds) {
	at := cmp.Or(u.ObservedAt, now)
	if u.State == Idle && u.Session == "" {
		maps.DeleteFunc(b.sessions, func(_ key, s Session) bool {
			return s.Agent == agent && (u.ObservedAt == 0 || s.UpdatedAt <= at)
		})
		return
	}
	s, _ := b.session(agent, cmp.Or(u.Session, SessionID(agent, "manual")))
	switch {
	case u.Run != nil:
		delete(b.sessions, key{agent, u.Run.Formerly})
		s.Project = u.Run.Project
		s.setProcess(u.Run.Process)
	case s.overtaken(at), u.ObservedAt != 0 && at < s.UpdatedAt, u.outOfTurn(s):
		return
	}
	if u.Turn != "" || u.Event == "SessionStart" {
		s.Turn = u.Turn
	}
	s.TurnOver = endsTurn(u.Event)
	s.report(u.State, u.Event, cutCharacters(u.Message, maxMessage), at)
	b.put(s)
}

// outOfTurn reports whether the update belongs to another turn, or to one that has ended.
func (u Update) outOfTurn(s Session) bool {
	switch {
	case u.Turn == "" || s.Turn == "" || u.Event == "UserPromptSubmit":
		return false
	case u.Turn != s.Turn:
		return true
	}
	return endsTurn(s.Event) && u.Event != "SessionStart"
}

func endsTurn(event string) bool {
	return event == "Stop" || event == "Interrupt" || event == EndEvent
}

func cutCharacters(text string, most int) string {
	for i := range text {
		if most--; most < 0 {
			return text[:i]
		}
	}
	return text
}
