package status

import (
	"strings"
	"testing"
)

func TestUpdatesOutOfOrderOrOutOfTurn(t *testing.T) {
	prompt := Update{State: Working, Event: "UserPromptSubmit", Turn: "1", ObservedAt: 100}
	stop := Update{State: Idle, Event: "Stop", Turn: "1"}
	for name, c := range map[string]struct {
		first, second Update
		want          State
		turn          string
	}{
		"observed earlier":         {prompt, Update{State: Error, ObservedAt: 50}, Working, "1"},
		"of another turn":          {prompt, Update{State: Idle, Event: "Stop", Turn: "0"}, Working, "1"},
		"a prompt of another turn": {stop, Update{State: Working, Event: "UserPromptSubmit", Turn: "2"}, Working, "2"},
		"after its turn's stop":    {stop, Update{State: Working, Event: "PostToolUse", Turn: "1"}, Idle, "1"},
		"with no turn":             {prompt, Update{State: Approval}, Approval, "1"},
		"a start with no turn":     {prompt, Update{State: Idle, Event: "SessionStart"}, Idle, ""},
	} {
		b := emptyBoard()
		for _, update := range []Update{c.first, c.second} {
			update.Session = "s"
			b.apply(Codex, update, 200)
		}
		if got := winner(b, Codex); got.State != c.want || got.Turn != c.turn {
			t.Errorf("%s: %+v, want %s in turn %q", name, got, c.want, c.turn)
		}
	}
}

func TestAnIDThatIsNotUTF8StaysOneSession(t *testing.T) {
	file := File{t.TempDir()}
	for _, state := range []State{Working, Idle} {
		must(t, file.Apply(Update{Agent: Codex, State: state, Session: "caf\xe9"}, epoch, nil))
	}
	b, err := file.Read(epoch)
	if must(t, err); len(b.sessions) != 1 || Highest(b.Sessions()) != Idle {
		t.Errorf("got %+v", b.sessions)
	}
}

func TestTheWinnerIsHighestThenNewestThenGreatest(t *testing.T) {
	b := emptyBoard()
	b.apply(Codex, Update{State: Approval, Session: "z"}, 1)
	b.apply(Codex, Update{State: Approval, Session: "a"}, 2)
	b.apply(Codex, Update{State: Approval, Session: "b", Message: strings.Repeat("é", 600)}, 2)
	b.apply(Codex, Update{State: Working, Session: "y"}, 3)
	want := `{"active_sessions":4,"event":"","message":"` + strings.Repeat("é", 500) + `","session":"b","state":"approval","turn_id":"","updated_at":2}`
	if got := b.Slot(Codex); string(got) != want {
		t.Errorf("got %s", got)
	}
}
