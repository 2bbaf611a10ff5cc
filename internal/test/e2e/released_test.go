//go:build history && unix

package e2e

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// TestReleased builds the commit in .ci/released, and has its program share projects and a home with this one.
func TestReleased(t *testing.T) {
	folder := t.TempDir()
	build := exec.Command("sh", "-ec", `git archive "$(cat .ci/released)" | tar -x -C "$0"; cd "$0"
		go build -buildvcs=false -ldflags='-s -w' -o bin/ ./cmd/session-orchestrator`, folder)
	build.Dir = "../../.."
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("the released commit does not build: %v\n%s", err, output)
	}
	params := scriptParams("testdata/released")
	setUp := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("OLD", filepath.Join(folder, "bin", "session-orchestrator"))
		return setUp(env)
	}
	params.Cmds["agree"] = agreeCommand
	testscript.Run(t, params)
}

// agreeCommand is the script command "agree ARG...". It runs the released program and then this one,
// and wants the same exit status, and all of the first's JSON in the second's.
func agreeCommand(ts *testscript.TestScript, _ bool, args []string) {
	var statuses []string
	var outputs []store.Value
	for _, program := range []string{ts.Getenv("OLD"), "session-orchestrator"} {
		statuses = append(statuses, fmt.Sprint(ts.Exec(program, args...)))
		output, ok := store.ParseValue([]byte(ts.ReadFile("stdout")))
		if !ok || len(output) < len(`[{}]`) {
			ts.Fatalf("%s printed nothing to compare", program)
		}
		outputs = append(outputs, output)
	}
	if lost := lostFrom("", outputs[0], outputs[1]); statuses[0] != statuses[1] || len(lost) > 0 {
		ts.Fatalf("released: %s; now: %s\n%s", statuses[0], statuses[1], strings.Join(lost, "\n"))
	}
}

// lostFrom names each part of old that now lacks, or has otherwise. An object may gain keys.
func lostFrom(path string, old, now store.Value) (lost []string) {
	switch {
	case old.IsObject() && now.IsObject():
		for key, member := range old.Members() {
			lost = append(lost, lostFrom(path+"."+key, member, now.Get(key))...)
		}
	case old.IsArray() && now.IsArray() && len(slices.Collect(old.Items())) == len(slices.Collect(now.Items())):
		items := slices.Collect(now.Items())
		for i, item := range slices.Collect(old.Items()) {
			lost = append(lost, lostFrom(fmt.Sprintf("%s[%d]", path, i), item, items[i])...)
		}
	case old != now:
		lost = append(lost, fmt.Sprintf("%s was %s, and is %s", path, old, now))
	}
	return lost
}
