package status

import (
	"cmp"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
)

const maxHookMessage = 120

// Event is one hook call.
type Event struct {
	host.Event
	// Origin is called only for a session that opens or is not known yet.
	Origin func() Origin
}

func (e Event) state() State {
	if e.Waits() {
		return Approval
	}
	switch e.Kind {
	case host.Prompt, host.BeforeTool, host.AfterTool, host.ToolFailed, host.Answered:
		return Working
	case host.StopFailed:
		return Error
	case host.Start:
		if e.Prompt != "" {
			return Working
		}
		return Idle
	default:
		return Idle
	}
}

// message holds nothing that the person or the model wrote.
func (e Event) message() string {
	if e.Kind == host.StopFailed {
		return e.Detail // here a word such as rate_limit; of a failed tool it is the output
	}
	return e.Tool.Name
}

func (e Event) clears() bool { return e.Kind == host.Start && e.Source == host.Clear }
func (e Event) toolEnded() bool {
	return e.Kind == host.AfterTool || e.Kind == host.ToolFailed || e.Kind == host.Answered
}

// endsTurn is false for a stop that leaves tasks running in the background.
func (e Event) endsTurn() bool {
	return e.Kind == host.Stop && e.Background == 0 || e.Kind == host.Interrupt || e.Kind == host.StopFailed
}

// Origin is where a session runs.
type Origin struct {
	Process  process.ID
	Project  string
	HostFile string
}

// Follow moves a session on by one event. It writes nothing when the event tells nothing new.
func (f File) Follow(e Event, now time.Time) error {
	if e.SessionID == "" || e.Kind == host.Notification && !e.Waits() || e.Source == host.Compact { // which can come in the middle of a turn
		return nil
	}
	_, err := f.change(now, func(b *Board) {
		switch {
		case e.Kind == host.BeforeTool, e.toolEnded(): // these are frequent, so they leave the tidying to the others
		case e.clears():
			b.settle(now) // the session before it may have ended its turn without a hook
		default:
			b.prune(now)
		}
		b.follow(e, SecondsOf(now))
	})
	return err
}

func (b *Board) follow(e Event, at Seconds) {
	s, known := b.session(e.Host.Name, SessionID(e.Host.Name, e.SessionID))
	switch {
	case e.Kind == host.End:
		if known && !s.ended() {
			s.TurnOver = true
			s.report(Idle, EndEvent, EndEvent, at)
			b.put(s)
		}
		return
	case e.Kind == host.Start:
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
	if e.clears() && e.Host.Life.LateEnd && !known {
		b.retirePredecessor(s)
	}
	if e.Kind == host.Stop && e.Host.Life.StopsOnFailure && s.evidence(Working, "") == Error {
		e.Kind, e.Detail = host.StopFailed, turnFailed
	}
	s.take(e, at)
	b.put(s)
}

func (s *Session) take(e Event, at Seconds) {
	state := e.state()
	switch {
	case e.AgentID == "":
		s.Transcript = cmp.Or(e.Transcript, s.Transcript, e.Awaited)
		if e.Kind == host.Prompt && e.TurnID != s.Turn {
			s.PreviousTurn, s.State = s.Turn, "" // a new turn's age starts anew
		}
		s.Turn = cmp.Or(e.TurnID, s.Turn)
		s.TurnOver = e.endsTurn()
	case state == Working && s.TurnOver:
		state = Idle // a subagent goes on after the turn, and no stop will follow
	}
	s.report(state, e.Name, cutCharacters(cmp.Or(e.message(), e.Name), maxHookMessage), at)
	if e.Waits() && e.Kind != host.Notification {
		s.Asker = e.AgentID
	}
}

// late reports whether the event belongs to a turn that is over. A tool that begins after a stop
// is not late, since another hook can refuse the stop.
func (e Event) late(s Session) bool {
	switch {
	case s.ended() && (e.AgentID != "" || !e.state().InTurn()):
		return true
	case e.AgentID != "":
		return s.TurnOver && s.State != Approval && e.Kind != host.Permission
	case e.TurnID == "" || e.Kind == host.Prompt:
		return false
	case e.TurnID != s.Turn:
		return e.TurnID == s.PreviousTurn
	}
	return s.TurnOver && (e.toolEnded() || s.Event == "Interrupt" || s.ended())
}

// repeats reports whether the session stays as it is.
func (e Event) repeats(s Session) bool {
	sameTurn := e.TurnID == "" || e.TurnID == s.Turn || e.AgentID != ""
	switch {
	case e.Kind == host.BeforeTool && e.Waits():
		return false
	case e.Kind == host.BeforeTool, e.toolEnded():
		if s.State == Approval {
			return e.AgentID != s.Asker // one agent's work does not answer another's question
		}
		return s.State == Working && sameTurn && (e.toolEnded() || e.message() == s.Message)
	case e.Kind == host.Prompt:
		return e.AgentID != "" && s.InTurn()
	case e.Kind == host.Notification: // it repeats that an approval is wanted, and does not say by whom
		return s.State == Approval
	case e.Kind == host.Interrupt && s.State == Error:
		return true
	case e.Kind == host.Stop && !e.endsTurn():
		return s.State == Approval && s.Asker != ""
	default:
		return e.endsTurn() && e.AgentID != "" && e.AgentID != s.Asker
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
