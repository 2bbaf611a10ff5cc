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
	// sessions is how many session records the project has, if not the usual hundred.
	sessions int
	// files is how many more source files it has than the usual hundred.
	files int
	// transcripts is how many past sessions of 1 MB it has.
	transcripts int
	// seconds is the longest that it may take, for a case that runs only three times.
	seconds float64
	// target is the most that it may take, in empty programs, or 0.
	target float64
	// megabytes is the most memory that it may take, or 0.
	megabytes float64
	// budget is the most instructions that it may take, or 0.
	budget int
	// slow cases run a tenth of the rounds.
	slow bool
	// next prepares, unmeasured, and returns the command to measure.
	next func(*fixture) (*exec.Cmd, error)
	// want must match its output, so that a run which did no work cannot pass for a fast one.
	want string
}

func (b *bench) cases() []benchCase {
	const banner, recalled, saved = `Loaded from memory.*Hand-over|Hand-over.*Loaded from memory`, "additionalContext", `"added"`
	var (
		begin = afterSave(start)
		ask   = afterSave(first("UserPromptSubmit", prompt))
		read  = afterSave(during("PreToolUse", reading("README.md")))
		add   = afterSave(func(f *fixture) (*exec.Cmd, error) { return f.save(), nil })
	)
	cases := []benchCase{
		{name: "event with nothing to do", learnings: 100, target: 2.5, budget: 3_200_000, next: during("PreCompact", "")},
		{name: "start, 100 learnings", learnings: 100, target: 4, budget: 10_000_000, next: begin, want: banner},
		{name: "prompt, 100 learnings", learnings: 100, target: 3.5, budget: 6_800_000, next: ask},
		{name: "tool event, 100 learnings", learnings: 100, target: 3, budget: 4_500_000, next: read},
		{name: "tool event that recalls, 100 learnings", learnings: 100, next: afterSave(first("PreToolUse", reading("lib/file7.go"))), want: recalled},
		{name: "memory add, 100 learnings", learnings: 100, next: add, want: saved},
		{name: "end of a turn", learnings: 100, next: afterWork("Stop")},
		{name: "session end", learnings: 100, next: afterWork("SessionEnd")},

		{name: "start, 10,000 learnings", learnings: 10_000, target: 6, budget: 15_000_000, next: begin, want: banner},
		{name: "prompt, 10,000 learnings", learnings: 10_000, target: 6, budget: 12_500_000, next: ask},
		{name: "tool event, 10,000 learnings", learnings: 10_000, target: 3, next: read},
		{name: "memory add, 10,000 learnings", learnings: 10_000, next: add, want: saved},

		{name: "start, 100,000 learnings", learnings: 100_000, target: 15, megabytes: 64, next: begin, want: banner},
		{name: "prompt, 100,000 learnings", learnings: 100_000, target: 15, megabytes: 64, next: ask},
		{name: "tool event, 100,000 learnings", learnings: 100_000, target: 3, next: read},
		{name: "memory add, 100,000 learnings", learnings: 100_000, target: 15, megabytes: 64, next: add, want: saved},

		{name: "start, 50,000 session records", learnings: 100, sessions: 50_000, target: 5, budget: 10_000_000, next: begin, want: banner},

		{name: "start, 50,000 files", learnings: 100, files: 50_000, target: 4, slow: true, next: begin, want: banner},
		{name: "memory add that reads 50,000 files", learnings: 100, files: 50_000, seconds: 1, next: saveUnknownName, want: `"watching"`},

		{name: "start with no index, 100 learnings", learnings: 100, next: cold(start), want: banner},
		{name: "start with no index, 10,000 learnings", learnings: 10_000, slow: true, next: cold(start), want: banner},
		{name: "start with no index, 100,000 learnings", learnings: 100_000, slow: true, next: cold(start), want: banner},

		{name: "claims record, 100 claims", learnings: anchored, slow: true, next: record(100)},
		{name: "claims record, 1,000 claims", learnings: anchored, slow: true, next: record(1000)},
		{name: "claims check, 1,000 claims", learnings: anchored + 1, target: 50, slow: true, next: checkClaims, want: `"total":1000`},
	}
	cases = append(cases, pastCases()...)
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
	cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":%q,"session_id":%q,"transcript_path":%q,"cwd":%q%s}`,
		event, f.session(), f.transcript(), f.repo, more))
	return cmd
}

// afterSave saves a learning just before what next measures, since most sessions do.
func afterSave(next func(*fixture) (*exec.Cmd, error)) func(*fixture) (*exec.Cmd, error) {
	return func(f *fixture) (*exec.Cmd, error) {
		cmd, err := next(f)
		return cmd, errors.Join(err, run(f.save()))
	}
}

// start ends the session before with a turn of work, which is then handed over.
func start(f *fixture) (*exec.Cmd, error) {
	err := errors.Join(f.work(), run(f.hook("Stop", "")), run(f.hook("SessionEnd", "")))
	f.started++
	return f.hook("SessionStart", `,"source":"startup"`), errors.Join(err, f.converse())
}

// saveUnknownName is the slowest save: no file has one of its identifiers, so all are read.
func saveUnknownName(f *fixture) (*exec.Cmd, error) {
	cmd := f.save()
	cmd.Args[len(cmd.Args)-1] += " inNoFile"
	return cmd, nil
}

// afterWork measures an event that has a turn of the transcript to read.
func afterWork(event string) func(*fixture) (*exec.Cmd, error) {
	return func(f *fixture) (*exec.Cmd, error) {
		cmd, err := first(event, "")(f)
		return cmd, errors.Join(err, run(f.hook("UserPromptSubmit", prompt)), f.work())
	}
}

// first measures the event that follows a start, which has the most to write.
func first(event, more string) func(*fixture) (*exec.Cmd, error) {
	return func(f *fixture) (*exec.Cmd, error) {
		begin, err := start(f)
		return f.hook(event, more), errors.Join(err, run(begin))
	}
}

// during measures an event after a prompt and a stop, so that a tool event has a status to write.
func during(event, more string) func(*fixture) (*exec.Cmd, error) {
	return func(f *fixture) (*exec.Cmd, error) {
		cmd, err := first(event, more)(f)
		return cmd, errors.Join(err, run(f.hook("UserPromptSubmit", `,"prompt":"go on"`)), run(f.hook("Stop", "")))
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
	if f.rounds == 1 {
		err = errors.Join(f.emptyClaims(1000), f.run("claims", "record", "--from-file", "claims.json"))
	}
	return f.command(f.program, "claims", "check"), err
}

// startPeer runs the Node plugin's start hook as its hooks file does, with no network.
func (b *bench) startPeer(f *fixture) (*exec.Cmd, error) {
	ours, err := afterSave(start)(f)
	cmd := f.command("unshare", "--net", "--map-root-user", "sh", filepath.Join(b.peer, "hooks", "run-node.sh"), filepath.Join(b.peer, "hooks", "on-session-start.mjs"))
	cmd.Env = append(cmd.Env, "PATH="+os.Getenv("PATH"), "DO_NOT_TRACK=1", "CLAUDE_PLUGIN_ROOT="+b.peer, "CLAUDE_PROJECT_DIR="+f.repo)
	cmd.Stdin = ours.Stdin
	return cmd, err
}
