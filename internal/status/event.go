package status

import (
	"cmp"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
)

const maxHookMessage = 120

// Moment is what a hook's event means for a session.
type Moment int

// The moments.
const (
	Opened Moment = iota
	// Cleared opens a session in the place of another.
	Cleared
	Prompted
	ToolBegan
	// ToolEnded is the same whether or not the tool failed.
	ToolEnded
	Asked
	// Reminded repeats that an approval is wanted, and does not say by whom.
	Reminded
	Stopped
	// Paused is a stop that leaves tasks running in the background.
	Paused
	Interrupted
	Failed
	Closed
)

func (m Moment) state() State {
	switch m {
	case Prompted, ToolBegan, ToolEnded:
		return Working
	case Asked, Reminded:
		return Approval
	case Failed:
		return Error
	default:
		return Idle
	}
}

// Event is one hook call.
type Event struct {
	Moment Moment
	// Session is the host's own id, and Name its word for the event.
	Agent, Session, Name string
	// Message must hold nothing that the person or the model wrote.
	Message    string
	Turn       string
	Subagent   string
	Transcript string
	// Origin is called only for a session that opens or is not known yet.
	Origin func() Origin
}

// Origin is where a session runs.
type Origin struct {
	Process  process.ID
	Project  string
	HostFile string
}

// Follow moves a session on by one event. It writes nothing when the event tells nothing new.
func (f File) Follow(e Event, now time.Time) error {
	_, err := f.change(now, func(b *Board) {
		switch e.Moment {
		case ToolBegan, ToolEnded: // these are frequent, so they leave the tidying to the others
		case Cleared:
			b.settle(now) // the session before it may have ended its turn without a hook
		default:
			b.prune(now)
		}
		b.follow(e, SecondsOf(now))
	})
	return err
}

func (b *Board) follow(e Event, at Seconds) {
	s, known := b.session(e.Agent, SessionID(e.Agent, e.Session))
	switch {
	case e.Moment == Closed:
		if known && !s.ended() {
			s.TurnOver = true
			s.report(Idle, EndEvent, EndEvent, at)
			b.put(s)
		}
		return
	case e.Moment == Opened || e.Moment == Cleared:
		if s.overtaken(at) {
			return
		}
		s = Session{Agent: s.Agent, ID: s.ID}
	case known && (s.overtaken(at) || e.late(s) || e.repeats(s)):
		return
	}
	if s.PID == 0 {
		origin := e.Origin()
		s.Project, s.HostFile = origin.Project, origin.HostFile
		s.setProcess(origin.Process)
	}
	if e.Moment == Cleared && s.life().LateEnd && !known {
		b.retirePredecessor(s)
	}
	if e.Moment == Stopped && s.life().StopsOnFailure && s.evidence(Working, "") == Error {
		e.Moment, e.Message = Failed, turnFailed
	}
	s.take(e, at)
	b.put(s)
}

func (s *Session) take(e Event, at Seconds) {
	state := e.Moment.state()
	switch {
	case e.Subagent == "":
		s.Transcript = cmp.Or(e.Transcript, s.Transcript)
		if e.Moment == Prompted && e.Turn != s.Turn {
			s.PreviousTurn, s.State = s.Turn, "" // a new turn's age starts anew
		}
		s.Turn = cmp.Or(e.Turn, s.Turn)
		s.TurnOver = e.Moment == Stopped || e.Moment == Interrupted || e.Moment == Failed
	case state == Working && s.TurnOver:
		state = Idle // a subagent goes on after the turn, and no stop will follow
	}
	s.report(state, e.Name, cutCharacters(cmp.Or(e.Message, e.Name), maxHookMessage), at)
	if e.Moment == Asked {
		s.Asker = e.Subagent
	}
}

// late reports whether the event belongs to a turn that is over. A tool that begins after a stop
// is not late, since another hook can refuse the stop.
func (e Event) late(s Session) bool {
	switch {
	case s.ended() && (e.Subagent != "" || !e.Moment.state().inTurn()):
		return true
	case e.Subagent != "":
		return s.TurnOver && s.State != Approval && e.Moment != Asked
	case e.Turn == "" || e.Moment == Prompted:
		return false
	case e.Turn != s.Turn:
		return e.Turn == s.PreviousTurn
	}
	return s.TurnOver && (e.Moment == ToolEnded || s.Event == "Interrupt" || s.ended())
}

// repeats reports whether the session stays as it is.
func (e Event) repeats(s Session) bool {
	sameTurn := e.Turn == "" || e.Turn == s.Turn || e.Subagent != ""
	switch e.Moment {
	case ToolBegan, ToolEnded:
		if s.State == Approval {
			return e.Subagent != s.Asker // one agent's work does not answer another's question
		}
		return s.State == Working && sameTurn && (e.Moment == ToolEnded || e.Message == s.Message)
	case Prompted:
		return e.Subagent != "" && s.InTurn()
	case Reminded:
		return s.State == Approval
	case Paused:
		return s.State == Approval && s.Asker != ""
	case Stopped, Interrupted, Failed:
		return e.Subagent != "" && e.Subagent != s.Asker
	default:
		return false
	}
}

// retirePredecessor drops the session that a /clear left, whose end is reported only at quit.
// One server runs many sessions, so it does that only where there is no doubt.
func (b *Board) retirePredecessor(next Session) {
	var resting []key
	for at, s := range b.sessions {
		samePlace := s.PID != 0 && s.Agent == next.Agent && s.Process() == next.Process() && s.Project == next.Project
		if samePlace && !s.InTurn() && !s.ended() {
			resting = append(resting, at)
		}
	}
	if len(resting) == 1 {
		delete(b.sessions, resting[0])
	}
}
