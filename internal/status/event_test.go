package status

import (
	"fmt"
	"os"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
)

var epoch = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func event(moment Moment, turn, subagent string) Event {
	return Event{Moment: moment, Agent: Claude, Session: "s", Turn: turn, Subagent: subagent, Origin: func() Origin {
		return Origin{Process: process.Identify(os.Getpid())}
	}}
}

func TestTurnsAndSubagents(t *testing.T) {
	for name, c := range map[string]struct {
		events []Event
		want   State
	}{
		"a tool ends after the stop":            {[]Event{event(Stopped, "1", ""), event(ToolEnded, "1", "")}, Idle},
		"a tool ends after the failure":         {[]Event{event(Failed, "1", ""), event(ToolEnded, "1", "")}, Error},
		"another hook refuses the stop":         {[]Event{event(Stopped, "1", ""), event(ToolBegan, "1", "")}, Working},
		"the last turn's stop comes late":       {[]Event{event(Prompted, "1", ""), event(Prompted, "2", ""), event(Stopped, "1", "")}, Working},
		"a turn begins with no prompt":          {[]Event{event(Stopped, "1", ""), event(ToolEnded, "2", "")}, Working},
		"a background subagent works on":        {[]Event{event(Paused, "1", ""), event(ToolBegan, "1", "a")}, Working},
		"no stop would follow a subagent":       {[]Event{event(Stopped, "1", ""), event(ToolBegan, "7", "a")}, Idle},
		"a subagent works while another asks":   {[]Event{event(Asked, "1", "a"), event(Reminded, "1", ""), event(ToolEnded, "1", "b")}, Approval},
		"the session pauses while one asks":     {[]Event{event(Asked, "1", "a"), event(Paused, "1", "")}, Approval},
		"the subagent that asked works":         {[]Event{event(Asked, "1", "a"), event(ToolEnded, "1", "a")}, Working},
		"a subagent's approval after the stop":  {[]Event{event(Stopped, "1", ""), event(Asked, "7", "a"), event(ToolEnded, "7", "a")}, Idle},
		"a tool begins after the end":           {[]Event{event(Prompted, "1", ""), event(Closed, "", ""), event(ToolBegan, "1", "")}, Idle},
		"a failure comes after the end":         {[]Event{event(Prompted, "", ""), event(Closed, "", ""), event(Failed, "", "")}, Idle},
		"a subagent asks after the end":         {[]Event{event(Prompted, "1", ""), event(Closed, "", ""), event(Asked, "1", "a")}, Idle},
		"a prompt after the end":                {[]Event{event(Prompted, "1", ""), event(Closed, "", ""), event(Prompted, "2", "")}, Working},
		"a subagent is interrupted":             {[]Event{event(Prompted, "1", ""), event(Interrupted, "7", "a")}, Working},
		"a subagent's turn is not the parent's": {[]Event{event(Prompted, "1", ""), event(Prompted, "7", "a"), event(Stopped, "1", "")}, Idle},
	} {
		b := emptyBoard()
		for _, e := range c.events {
			b.follow(e, 1)
		}
		if got := Highest(b.Sessions()); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestAnOvertakenEventIsIgnoredUnlessTheClockWasSetBack(t *testing.T) {
	for at, want := range map[Seconds]State{4999.9: Idle, 1400: Working} {
		b := emptyBoard()
		b.follow(event(Stopped, "", ""), 5000)
		if b.follow(event(ToolBegan, "", ""), at); Highest(b.Sessions()) != want {
			t.Errorf("an event at %v does not leave the session %s", at, want)
		}
	}
}

func TestWorkThatGoesOnWritesNothing(t *testing.T) {
	file := File{t.TempDir()}
	must(t, file.Follow(event(ToolBegan, "1", ""), epoch))
	before, err := file.content()
	must(t, err)
	for _, moment := range []Moment{ToolEnded, ToolBegan} {
		again := event(moment, "1", "")
		again.Origin = nil // a known session is not looked up
		must(t, file.Follow(again, epoch.Add(time.Hour)))
	}
	if after, _ := file.content(); string(after) != string(before) {
		t.Errorf("the file became:\n%s", after)
	}
}

func TestSessionsNeverAffectEachOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		together, alone := emptyBoard(), emptyBoard()
		for at := range rapid.IntRange(1, 40).Draw(t, "events") {
			e := event(Moment(rapid.IntRange(0, int(Closed)).Draw(t, "moment")),
				rapid.SampledFrom([]string{"", "1", "2"}).Draw(t, "turn"), rapid.SampledFrom([]string{"", "a"}).Draw(t, "subagent"))
			e.Session = rapid.SampledFrom([]string{"s", "other", "third"}).Draw(t, "session")
			if together.follow(e, Seconds(at)); e.Session == "s" {
				alone.follow(e, Seconds(at))
			}
		}
		if at := (key{Claude, "claude:s"}); together.sessions[at] != alone.sessions[at] {
			t.Fatalf("among others %+v, alone %+v", together.sessions[at], alone.sessions[at])
		}
	})
}

func TestAnEndLeavesAnIdleRecordForAWhile(t *testing.T) {
	b := emptyBoard()
	for _, moment := range []Moment{Asked, Closed, Stopped} {
		b.follow(event(moment, "", ""), SecondsOf(epoch))
	}
	if b.settle(epoch.Add(forgetEndedAfter)); winner(b, Claude).Event != EndEvent || len(b.Sessions()) != 0 {
		t.Errorf("the file has %+v, and the list %+v", b.sessions, b.Sessions())
	}
	if b.settle(epoch.Add(2 * forgetEndedAfter)); len(b.sessions) != 0 {
		t.Errorf("left: %+v", b.sessions)
	}
}

func TestEndedRunsAreBoundedAndPushNoOpenSessionOut(t *testing.T) {
	b := emptyBoard()
	b.apply(Codex, Update{State: Idle, Session: "open"}, SecondsOf(epoch))
	for i := range 3 * maxIdlePerProcess {
		b.apply(Codex, Update{State: Idle, Session: fmt.Sprint(i), Event: EndEvent}, SecondsOf(epoch)+1)
	}
	if b.prune(epoch); len(b.sessions) != 1+maxEndedPerProcess || len(b.Sessions()) != 1 {
		t.Errorf("%d records are left, and listed are %+v", len(b.sessions), b.Sessions())
	}
}

func TestIdleSessionsOfOneProcessAreBounded(t *testing.T) {
	b := emptyBoard()
	b.follow(event(Asked, "", ""), SecondsOf(epoch))
	for i := range 3 * maxIdlePerProcess {
		e := event(Opened, "", "")
		e.Session = fmt.Sprint(i)
		b.follow(e, SecondsOf(epoch))
	}
	if b.prune(epoch.AddDate(1, 0, 0)); len(b.sessions) != maxIdlePerProcess+1 || Highest(b.Sessions()) != Approval {
		t.Errorf("%d sessions are left, and the highest is %s", len(b.sessions), Highest(b.Sessions()))
	}
}
