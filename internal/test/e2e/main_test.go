// Package e2e tests the program as people and hosts use it: whole processes, in a scratch home.
package e2e

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sessionorchestrator/session-orchestrator/internal/cli"
)

func TestMain(m *testing.M) {
	invokedAs := os.Args[0] // testscript drops its folder
	testscript.Main(suite{m}, map[string]func(){
		"session-orchestrator": func() { os.Args[0] = invokedAs; os.Exit(cli.Run(cli.System())) },
		"fed-hook":             fedHook,
	})
}

// suite runs once testscript has put this test binary on PATH, as the program.
type suite struct{ *testing.M }

// Run swaps in the real program, which starts in a third of the time. The test binary stays where
// it is instrumented, where a link would cost more than a few tests save, and on Windows,
// for which Wine has no Go.
func (s suite) Run() int {
	flag.Parse()
	if flag.Lookup("test.run").Value.String() == "" && testing.CoverMode() == "" && !raceDetector() && runtime.GOOS != "windows" {
		if err := buildProgram(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			return 1
		}
	}
	return s.M.Run()
}

func buildProgram() error {
	program, err := exec.LookPath("session-orchestrator")
	if err != nil {
		return err
	}
	if err := os.Remove(program); err != nil { // it is a hard link to this binary
		return err
	}
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", program, "../../../cmd/session-orchestrator")
	build.Stderr = os.Stderr
	return build.Run()
}

func raceDetector() bool {
	build, _ := debug.ReadBuildInfo()
	return slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// TestScripts runs testdata/scripts/AREA/*.txtar. Each starts in $WORK, with HOME at $WORK/home.
func TestScripts(t *testing.T) {
	areas, err := filepath.Glob("testdata/scripts/*")
	if err != nil || len(areas) == 0 {
		t.Fatalf("no scripts found: %v", err)
	}
	for _, area := range areas {
		t.Run(filepath.Base(area), func(t *testing.T) { testscript.Run(t, scriptParams(area)) })
	}
}

// unixOnly finds what a script cannot count on in Windows: its tools, links and modes.
const unixOnly = `(?m)^(! )?(symlink|chmod|(exec|status \d+) (sh|cat|cp|dd|diff|find|grep|ln|ls|mkfifo|mv|rm|sed|timeout|touch|wc)) `

func scriptParams(folder string) testscript.Params {
	return testscript.Params{
		Dir:                 folder,
		RequireExplicitExec: true,
		UpdateScripts:       os.Getenv("UPDATE_SCRIPTS") != "",
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"hook": hookCommand, "status": statusCommand},
		Setup: func(env *testscript.Env) error {
			script, err := os.ReadFile(filepath.Join(folder, strings.TrimPrefix(filepath.Base(env.WorkDir), "script-")+".txtar"))
			if err != nil {
				return err
			}
			if used := regexp.MustCompile(unixOnly).Find(script); used != nil && runtime.GOOS == "windows" {
				env.T().Skip("needs Unix for: " + string(used))
			}
			if bytes.Contains(script, []byte("worktree add")) && underWine() {
				env.T().Skip(noWorktrees)
			}
			home := filepath.Join(env.WorkDir, "home")
			env.Vars = append(env.Vars, scratchVariables(home)...)
			return os.MkdirAll(home, 0o700)
		},
	}
}

func scratchVariables(home string) []string {
	variables := []string{
		"HOME=" + home, "USERPROFILE=" + home, "XDG_RUNTIME_DIR=" + filepath.Join(home, "run"),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.invalid",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.invalid",
		"GORACE=atexit_sleep_ms=0",
	}
	if runtime.GOOS != "linux" { // tests look in Linux's folders, and Windows's own do not follow the home
		for name, folder := range map[string]string{"CACHE": ".cache", "DATA": ".local/share", "STATE": ".local/state"} {
			variables = append(variables, "XDG_"+name+"_HOME="+filepath.Join(home, folder))
		}
	}
	return variables
}
