package status

import (
	"fmt"
	"os"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
)

var epoch = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// paused stands for a stop that leaves a task running.
const paused host.Kind = "paused"

func event(kind host.Kind, turn, subagent string) Event {
	e := host.Event{Host: all.Named(Claude), Kind: kind, SessionID: "s", TurnID: turn, AgentID: subagent}
	if kind == paused {
		e.Kind, e.Background = host.Stop, 1
	}
	return Event{Event: e, Origin: func() Origin {
		return Origin{Process: process.Identify(os.Getpid())}
	}}
}

func TestTurnsAndSubagents(t *testing.T) {
	for name, c := range map[string]struct {
		events []Event
		want   State
	}{
		"a tool ends after the stop":            {[]Event{event(host.Stop, "1", ""), event(host.AfterTool, "1", "")}, Idle},
		"a tool ends after the failure":         {[]Event{event(host.StopFailed, "1", ""), event(host.AfterTool, "1", "")}, Error},
		"another hook refuses the stop":         {[]Event{event(host.Stop, "1", ""), event(host.BeforeTool, "1", "")}, Working},
		"the last turn's stop comes late":       {[]Event{event(host.Prompt, "1", ""), event(host.Prompt, "2", ""), event(host.Stop, "1", "")}, Working},
		"a turn begins with no prompt":          {[]Event{event(host.Stop, "1", ""), event(host.AfterTool, "2", "")}, Working},
		"a background subagent works on":        {[]Event{event(paused, "1", ""), event(host.BeforeTool, "1", "a")}, Working},
		"no stop would follow a subagent":       {[]Event{event(host.Stop, "1", ""), event(host.BeforeTool, "7", "a")}, Idle},
		"a subagent works while another asks":   {[]Event{event(host.Permission, "1", "a"), event(host.Notification, "1", ""), event(host.AfterTool, "1", "b")}, Approval},
		"the session pauses while one asks":     {[]Event{event(host.Permission, "1", "a"), event(paused, "1", "")}, Approval},
		"the subagent that asked works":         {[]Event{event(host.Permission, "1", "a"), event(host.AfterTool, "1", "a")}, Working},
		"a subagent's approval after the stop":  {[]Event{event(host.Stop, "1", ""), event(host.Permission, "7", "a"), event(host.AfterTool, "7", "a")}, Idle},
		"a tool begins after the end":           {[]Event{event(host.Prompt, "1", ""), event(host.End, "", ""), event(host.BeforeTool, "1", "")}, Idle},
		"a failure comes after the end":         {[]Event{event(host.Prompt, "", ""), event(host.End, "", ""), event(host.StopFailed, "", "")}, Idle},
		"a subagent asks after the end":         {[]Event{event(host.Prompt, "1", ""), event(host.End, "", ""), event(host.Permission, "1", "a")}, Idle},
		"a prompt after the end":                {[]Event{event(host.Prompt, "1", ""), event(host.End, "", ""), event(host.Prompt, "2", "")}, Working},
		"a subagent is interrupted":             {[]Event{event(host.Prompt, "1", ""), event(host.Interrupt, "7", "a")}, Working},
		"a subagent's turn is not the parent's": {[]Event{event(host.Prompt, "1", ""), event(host.Prompt, "7", "a"), event(host.Stop, "1", "")}, Idle},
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
		b.follow(event(host.Stop, "", ""), 5000)
		if b.follow(event(host.BeforeTool, "", ""), at); Highest(b.Sessions()) != want {
			t.Errorf("an event at %v does not leave the session %s", at, want)
		}
	}
}

func TestWorkThatGoesOnWritesNothing(t *testing.T) {
	file := File{t.TempDir()}
	must(t, file.Follow(event(host.BeforeTool, "1", ""), epoch))
	before, err := file.content()
	must(t, err)
	for _, kind := range []host.Kind{host.AfterTool, host.BeforeTool} {
		again := event(kind, "1", "")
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
			e := event(rapid.SampledFrom([]host.Kind{
				host.Start, host.Prompt, host.BeforeTool, host.AfterTool, host.Permission, host.Notification, host.Stop, paused, host.Interrupt, host.StopFailed, host.End,
			}).Draw(t, "kind"),
				rapid.SampledFrom([]string{"", "1", "2"}).Draw(t, "turn"), rapid.SampledFrom([]string{"", "a"}).Draw(t, "subagent"))
			e.SessionID = rapid.SampledFrom([]string{"s", "other", "third"}).Draw(t, "session")
			if together.follow(e, Seconds(at)); e.SessionID == "s" {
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
	for _, kind := range []host.Kind{host.Permission, host.End, host.Stop} {
		b.follow(event(kind, "", ""), SecondsOf(epoch))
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
	b.follow(event(host.Permission, "", ""), SecondsOf(epoch))
	for i := range 3 * maxIdlePerProcess {
		e := event(host.Start, "", "")
		e.SessionID = fmt.Sprint(i)
		b.follow(e, SecondsOf(epoch))
	}
	if b.prune(epoch.AddDate(1, 0, 0)); len(b.sessions) != maxIdlePerProcess+1 || Highest(b.Sessions()) != Approval {
		t.Errorf("%d sessions are left, and the highest is %s", len(b.sessions), Highest(b.Sessions()))
	}
}
