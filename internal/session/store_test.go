package session

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
)

func TestAbandonedFindsWhatIsOverAmongTheLive(t *testing.T) {
	now, alive := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC), process.Identify(os.Getpid())
	reused := process.ID{PID: alive.PID, Start: alive.Start + 1}
	sessions := Store{t.TempDir()}
	for id, state := range map[string]State{
		"busy":           {Process: alive, SeenAt: now},
		"quiet for days": {Process: alive, OwnProcess: true, SeenAt: now.AddDate(0, 0, -9)},
		"1 silent":       {Process: alive, SeenAt: now.Add(-25 * time.Hour)},
		"2 killed":       {Process: reused, OwnProcess: true, SeenAt: now.Add(-time.Hour)},
		"3 not recorded": {Process: alive, OwnProcess: true, SeenAt: now, EndedAt: now},
	} {
		state.ID = id
		if err := sessions.Update(id, func(stored *State) { *stored = state }); err != nil {
			t.Fatal(err)
		}
	}
	var ids []string
	for _, state := range sessions.Abandoned(now) {
		ids = append(ids, state.ID)
	}
	if got := fmt.Sprint(ids); got != "[1 silent 2 killed 3 not recorded]" || len(sessions.List()) != 5 {
		t.Errorf("abandoned: %s, of %d", got, len(sessions.List()))
	}
}
