package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/goccy/go-json"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sessionorchestrator/session-orchestrator/internal/cli"
)

// hookCommand is the script command "hook HOST EVENT [KEY=VALUE]...". A value that is
// JSON is sent as that. What the person and the model got is left in the files
// $WORK/person and $WORK/model. $PROGRAM, if set, runs in place of ours.
func hookCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: hook HOST EVENT [KEY=VALUE]...")
	}
	sent := fields{"hook_event_name": args[1], "session_id": "s1", "cwd": ts.MkAbs(".")}
	for _, pair := range args[2:] {
		key, value, _ := strings.Cut(pair, "=")
		if sent[key] = value; json.Valid([]byte(value)) {
			sent[key] = json.RawMessage(value)
		}
	}
	payload, err := json.Marshal(sent)
	ts.Check(err)
	// A script's own stdin cannot be set from here, so a shell supplies it.
	if runtime.GOOS == "windows" {
		ts.Check(ts.Exec("fed-hook", args[0], string(payload)))
	} else {
		ts.Check(ts.Exec("sh", "-c", `printf %s "$1" | "${PROGRAM:-session-orchestrator}" hook "$0"`, args[0], string(payload)))
	}
	got, err := decodeReply(ts.ReadFile("stdout"))
	ts.Check(err)
	for name, text := range map[string]string{"person": got.Person, "model": got.Model} {
		if text != "" {
			text += "\n"
		}
		ts.Check(os.WriteFile(filepath.Join(ts.Getenv("WORK"), name), []byte(text), 0o600))
	}
}

// fedHook is the program "fed-hook HOST PAYLOAD", for a system with no shell to pipe that.
func fedHook() {
	process := cli.System()
	process.Args, process.In = []string{"session-orchestrator", "hook", os.Args[1]}, strings.NewReader(os.Args[2])
	os.Exit(cli.Run(process))
}

// statusCommand is the script command "status N PROGRAM [ARG]...": exec, with an exact exit status.
func statusCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N PROGRAM [ARG]...")
	}
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status is %d, want %s", got, args[0])
	}
}
