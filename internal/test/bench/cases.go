//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A benchCase is one kind of process to measure.
type benchCase struct {
	name      string
	learnings int
	// target is the most that it may take, in empty programs, or 0.
	target float64
	// budget is the most instructions that it may take, or 0.
	budget int
	// slow cases run a tenth of the rounds.
	slow bool
	// next prepares, unmeasured, and returns the command to measure.
	next func(*fixture) (*exec.Cmd, error)
	// want must be in its output, so that a run which did no work cannot pass for a fast one.
	want string
}

func (b *bench) cases() []benchCase {
	const banner, recalled = "Loaded from memory", "additionalContext"
	cases := []benchCase{
		{name: "event with nothing to do", learnings: 100, target: 2.5, budget: 3_200_000, next: during("PreCompact", "")},
		{name: "start, 100 learnings", learnings: 100, target: 5, budget: 12_000_000, next: start, want: banner},
		{name: "tool event, 100 learnings", learnings: 100, target: 3.5, budget: 4_500_000, next: during("PreToolUse", reading("README.md"))},
		{name: "tool event that recalls, 100 learnings", learnings: 100, target: 3.5, next: first("PreToolUse", reading("lib/file7.go")), want: recalled},
		{name: "prompt, 100 learnings", learnings: 100, target: 3.5, next: first("UserPromptSubmit", prompt)},
		{name: "session end", learnings: 100, next: first("SessionEnd", "")},
		{name: "start, 100 learnings, cold", learnings: 100, next: cold(start), want: banner},

		{name: "start, 10,000 learnings", learnings: 10_000, target: 12, next: start, want: banner},
		{name: "tool event, 10,000 learnings", learnings: 10_000, target: 3.5, next: during("PreToolUse", reading("README.md"))},
		{name: "prompt, 10,000 learnings", learnings: 10_000, target: 12, next: first("UserPromptSubmit", prompt)},
		{name: "start, 10,000 learnings, cold", learnings: 10_000, slow: true, next: cold(start), want: banner},

		{name: "start, 100,000 learnings", learnings: 100_000, target: 60, next: start, want: banner},
		{name: "tool event, 100,000 learnings", learnings: 100_000, target: 3.5, next: during("PreToolUse", reading("README.md"))},
		{name: "start, 100,000 learnings, cold", learnings: 100_000, slow: true, next: cold(start), want: banner},

		{name: "claims record, 100 claims", learnings: anchored, slow: true, next: record(100)},
		{name: "claims record, 1,000 claims", learnings: anchored, slow: true, next: record(1000)},
		{name: "claims check, 1,000 claims", learnings: anchored + 1, target: 50, slow: true, next: checkClaims, want: `"total":1000`},
	}
	if b.peer != "" {
		for _, size := range []struct {
			name      string
			learnings int
		}{{"100", 100}, {"10,000", 10_000}, {"100,000", 100_000}} {
			cases = append(cases, benchCase{name: "Node plugin's start, " + size.name + " learnings", learnings: size.learnings, slow: true, next: b.startPeer})
		}
	}
	return cases
}

const prompt = `,"prompt":"Why does the retry in melbadak fail when gofiba and rumeba are both set? Look at lib/file9.go and fix it."`

func reading(path string) string {
	return fmt.Sprintf(`,"tool_name":"Read","tool_use_id":"t","tool_input":{"file_path":%q}`, path)
}

func (f *fixture) hook(event, more string) *exec.Cmd {
	cmd := f.command(f.program, "hook", "claude")
	cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":%q,"session_id":"bench-%d","cwd":%q%s}`, event, f.started, f.repo, more))
	return cmd
}

// start ends the session before, and takes its record out again.
func start(f *fixture) (*exec.Cmd, error) {
	err := errors.Join(f.hook("SessionEnd", "").Run(), f.write(sessionsFile, string(f.sessions)))
	f.started++
	return f.hook("SessionStart", `,"source":"startup"`), err
}

// first measures the event that follows a start, which has the most to write.
func first(event, more string) func(*fixture) (*exec.Cmd, error) {
	return func(f *fixture) (*exec.Cmd, error) {
		begin, err := start(f)
		return f.hook(event, more), errors.Join(err, begin.Run())
	}
}

// during measures an event after a prompt and a stop, so that a tool event has a status to write.
func during(event, more string) func(*fixture) (*exec.Cmd, error) {
	return func(f *fixture) (*exec.Cmd, error) {
		cmd, err := first(event, more)(f)
		return cmd, errors.Join(err, f.hook("UserPromptSubmit", `,"prompt":"go on"`).Run(), f.hook("Stop", "").Run())
	}
}

func cold(next func(*fixture) (*exec.Cmd, error)) func(*fixture) (*exec.Cmd, error) {
	return func(f *fixture) (*exec.Cmd, error) {
		cmd, err := next(f)
		caches := []string{filepath.Join(f.home, ".cache"), filepath.Join(f.home, "Library", "Caches")}
		return cmd, errors.Join(err, os.RemoveAll(caches[0]), os.RemoveAll(caches[1]))
	}
}

func (f *fixture) emptyClaims(count int) error {
	return errors.Join(os.RemoveAll(filepath.Join(f.repo, ".claims")), f.run("claims", "init"), f.writeClaims(count))
}

func record(count int) func(*fixture) (*exec.Cmd, error) {
	return func(f *fixture) (*exec.Cmd, error) {
		return f.command(f.program, "claims", "record", "--from-file", "claims.json"), f.emptyClaims(count)
	}
}

func checkClaims(f *fixture) (cmd *exec.Cmd, err error) {
	if f.started++; f.started == 1 {
		err = errors.Join(f.emptyClaims(1000), f.run("claims", "record", "--from-file", "claims.json"))
	}
	return f.command(f.program, "claims", "check"), err
}

// startPeer runs the Node plugin's start hook as its hooks file does, with no network.
func (b *bench) startPeer(f *fixture) (*exec.Cmd, error) {
	ours, err := start(f)
	cmd := f.command("unshare", "--net", "--map-root-user", "sh", filepath.Join(b.peer, "hooks", "run-node.sh"), filepath.Join(b.peer, "hooks", "on-session-start.mjs"))
	cmd.Env = append(cmd.Env, "PATH="+os.Getenv("PATH"), "DO_NOT_TRACK=1", "CLAUDE_PLUGIN_ROOT="+b.peer, "CLAUDE_PROJECT_DIR="+f.repo)
	cmd.Stdin = ours.Stdin
	return cmd, err
}
