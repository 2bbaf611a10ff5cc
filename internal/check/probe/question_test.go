package probe

import (
	"context"
	"errors"
	"os"
	"testing"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

func TestAnInterruptIsNotKeptAsTheProgramsFailure(t *testing.T) {
	home := t.TempDir()
	env := project.NewEnv("", home, "", time.Now(), func(name string) string {
		return map[string]string{"HOME": home, "USERPROFILE": home}[name]
	})
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	if _, err := Version(ctx, env, IfChanged, os.Args[0]); !errors.Is(err, context.Canceled) {
		t.Errorf("when interrupted: %v", err)
	}
	if _, err := Version(t.Context(), env, Never, os.Args[0]); !errors.Is(err, errNotAsked) {
		t.Errorf("afterwards: %v", err)
	}
}
