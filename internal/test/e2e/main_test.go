// Package e2e tests the program as people and hosts use it: whole processes, in a scratch home.
package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sessionorchestrator/session-orchestrator/internal/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"session-orchestrator": func() { os.Exit(cli.Run(cli.System())) },
	})
}

// TestScripts runs testdata/scripts/AREA/*.txtar. Each starts in $WORK, with HOME at $WORK/home.
func TestScripts(t *testing.T) {
	areas, err := filepath.Glob("testdata/scripts/*")
	if err != nil || len(areas) == 0 {
		t.Fatalf("no scripts found: %v", err)
	}
	for _, area := range areas {
		t.Run(filepath.Base(area), func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Dir:                 area,
				RequireExplicitExec: true,
				UpdateScripts:       os.Getenv("UPDATE_SCRIPTS") != "",
				Cmds:                map[string]func(*testscript.TestScript, bool, []string){"hook": hookCommand, "status": statusCommand},
				Setup: func(env *testscript.Env) error {
					home := filepath.Join(env.WorkDir, "home")
					env.Vars = append(env.Vars, scratchVariables(home)...)
					return os.MkdirAll(home, 0o700)
				},
			})
		})
	}
}

func scratchVariables(home string) []string {
	return []string{
		"HOME=" + home, "USERPROFILE=" + home, "XDG_RUNTIME_DIR=" + filepath.Join(home, "run"),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.invalid",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.invalid",
		"GORACE=atexit_sleep_ms=0",
	}
}
