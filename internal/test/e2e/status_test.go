//go:build unix

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/status/view"
	"github.com/sessionorchestrator/session-orchestrator/internal/test/e2e/terminal"
)

const statusFile = "~/.cache/agent-status-indicator/state.json"

func (s *sandbox) statusRows() []view.Row {
	s.t.Helper()
	var report view.Report
	must(s.t, json.Unmarshal([]byte(s.run("status", "--json")), &report))
	return report.Sessions
}

// wantStatus takes the sessions as "claude:s1 working", in any order.
func (s *sandbox) wantStatus(want ...string) {
	s.t.Helper()
	var got []string
	for _, row := range s.statusRows() {
		got = append(got, row.ID+" "+string(row.State))
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		s.t.Errorf("the sessions are %q; want %q", got, want)
	}
}

// statusBackground starts a command that ends with the test at the latest.
func (s *sandbox) statusBackground(cmd *exec.Cmd) (kill func()) {
	s.t.Helper()
	must(s.t, cmd.Start())
	kill = func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	s.t.Cleanup(kill)
	return kill
}

// statusHost starts a process that stands for Claude Code in the hook calls that follow.
func (s *sandbox) statusHost() (pid int, kill func()) {
	s.t.Helper()
	host := s.command("sleep", "600")
	kill = s.statusBackground(host)
	s.env = append(s.env, "CLAUDE_PID="+strconv.Itoa(host.Process.Pid))
	return host.Process.Pid, kill
}

func statusAwait(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(90 * time.Second); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func TestStatusFollowsEachHostsEvents(t *testing.T) {
	const secret = "what was typed"
	type step struct {
		event string
		more  fields
		want  string
	}
	for host, steps := range map[string][]step{
		"claude": {
			{"SessionStart", nil, "idle"},
			{"Notification", fields{"notification_type": "idle_prompt"}, "idle"},
			{"UserPromptSubmit", fields{"prompt": secret}, "working"},
			{"SessionStart", fields{"source": "compact"}, "working"},
			{"PermissionRequest", fields{"tool_name": "Bash", "tool_input": fields{"command": secret}}, "approval"},
			{"PostToolUseFailure", fields{"tool_name": "Bash", "error": secret}, "working"},
			{"SubagentStop", fields{"agent_id": "a1"}, "working"},
			{"Notification", fields{"notification_type": "permission_prompt", "message": secret}, "approval"},
			{"Stop", fields{"last_assistant_message": secret}, "idle"},
			{"StopFailure", fields{"error": "rate_limit"}, "error"},
			{"UserPromptSubmit", nil, "working"},
		},
		"codex": {
			{"UserPromptSubmit", fields{"turn_id": "t1"}, "working"},
			{"PermissionRequest", fields{"turn_id": "t1"}, "approval"},
			{"Interrupt", fields{"turn_id": "t1"}, "idle"},
			{"PostToolUse", fields{"turn_id": "t1"}, "idle"},
		},
		"gemini": {
			{"BeforeAgent", fields{"prompt": secret}, "working"},
			{"Notification", fields{"notification_type": "ToolPermission", "message": secret}, "approval"},
			{"AfterTool", nil, "working"},
			{"AfterAgent", nil, "idle"},
		},
		"cursor": {
			{"beforeSubmitPrompt", fields{"prompt": secret}, "working"},
			{"stop", fields{"status": "error"}, "error"},
			{"stop", fields{"status": "completed"}, "idle"},
		},
	} {
		t.Run(host, func(t *testing.T) {
			s := newSandbox(t)
			for _, step := range steps {
				s.hook(host, step.event, step.more)
				wantContains(t, step.event+s.run("status", "get", host), `"state":"`+step.want+`"`)
				wantLacks(t, s.read(statusFile), secret)
			}
			if info, err := os.Stat(s.path(statusFile)); err != nil || info.Mode().Perm() != 0o600 {
				t.Errorf("the file is not private: %v, %v", info, err)
			}
			s.hook(host, "SessionEnd", nil)
			s.wantStatus()
		})
	}
}

func TestStatusLosesNoUpdateAmong200Hooks(t *testing.T) {
	s := newSandbox(t)
	var calls sync.WaitGroup
	var want []string
	for session := range 20 {
		id := fmt.Sprintf("s%d", session)
		event, state := "PreToolUse", "working"
		if session%2 == 0 {
			event, state = "PermissionRequest", "approval"
		}
		want = append(want, "claude:"+id+" "+state)
		for call := range 10 { // a tool of its own makes each call a write
			payload := fmt.Sprintf(`{"hook_event_name":%q,"session_id":%q,"tool_name":"Tool%d"}`, event, id, call)
			s.write("~/"+id+"-"+strconv.Itoa(call), payload)
			calls.Go(func() {
				// From a file, so that no call waits for this busy process to feed it.
				hook := s.command("sh", "-c", `exec session-orchestrator hook claude <"$HOME/$0"`, id+"-"+strconv.Itoa(call))
				if output, err := hook.CombinedOutput(); err != nil || len(output) > 0 {
					t.Errorf("%v: %s", err, output)
				}
			})
		}
	}
	calls.Wait()
	s.wantStatus(want...)
}

func TestStatusHookGivesUpOnAStuckLock(t *testing.T) {
	s := newSandbox(t)
	unlock, err := store.Lock(s.path("~/.cache/agent-status-indicator/state.lock"), store.Private, 0)
	must(t, err)
	defer unlock()
	if got := s.hook("claude", "Stop", nil); got.Raw != "" || s.read(statusFile) != "" {
		t.Errorf("the hook said %q and wrote %q", got.Raw, s.read(statusFile))
	}
}

func TestStatusSeesAnInterruptionInTheTranscript(t *testing.T) {
	const interruption = `{"type":"user","message":{"content":[{"type":"text","text":"[Request interrupted by user]"}]}}` + "\n"
	s := newSandbox(t)
	s.write("~/transcript.jsonl", interruption) // of an earlier turn
	s.hook("claude", "UserPromptSubmit", fields{"transcript_path": s.path("~/transcript.jsonl")})
	s.env = append(s.env, "SO_NOW=2099-01-01T00:00:00Z")
	s.wantStatus("claude:s1 working")
	s.write("~/transcript.jsonl", interruption+interruption)
	s.wantStatus("claude:s1 idle")
}

func TestStatusAfterAnApprovalOrADenialThatNoHookReports(t *testing.T) {
	s := newSandbox(t)
	pid, _ := s.statusHost()
	hostSays := func(status string) {
		s.write(fmt.Sprintf("~/.claude/sessions/%d.json", pid), `{"sessionId":"s1","status":"`+status+`"}`)
	}
	s.env = append(s.env, "SO_NOW=2026-01-01T00:00:00Z")
	hostSays("busy")
	s.hook("claude", "PermissionRequest", fields{"tool_name": "Bash"})
	s.env = append(s.env, "SO_NOW=2026-01-01T03:00:00Z")
	s.hook("claude", "Notification", fields{"notification_type": "permission_prompt"})
	wantContains(t, s.run("status"), "repo     approval  3h")

	hostSays("idle")
	s.wantStatus("claude:s1 idle")

	hostSays("waiting")
	s.hook("claude", "PermissionRequest", fields{"tool_name": "Bash"})
	hostSays("busy")
	s.wantStatus("claude:s1 working")
}

func TestStatusDropsASessionWhoseProcessIsGone(t *testing.T) {
	s := newSandbox(t)
	_, kill := s.statusHost()
	s.hook("claude", "UserPromptSubmit", fields{"session_id": "killed"})
	s.statusHost()
	s.hook("claude", "UserPromptSubmit", nil)
	s.wantStatus("claude:killed working", "claude:s1 working")
	kill()
	s.wantStatus("claude:s1 working")

	// The pid lives, and is another process's by now.
	s.write(statusFile, strings.Replace(s.read(statusFile), `"pid_start": `, `"pid_start": 1`, 1))
	s.wantStatus()
}

func TestStatusLineStartsNoProgramAndNeverHoldsGitUp(t *testing.T) {
	s := newSandbox(t)
	s.hook("claude", "UserPromptSubmit", nil)
	s.write("~/bin/git", "#!/bin/sh\necho called >>\"$HOME/git-calls\"\n")
	must(t, os.Chmod(s.path("~/bin/git"), 0o755))
	bar := *s
	bar.env = append(slices.Clone(s.env), "PATH="+s.path("~/bin")+":"+os.Getenv("PATH"))
	before := s.read(statusFile)

	var renders sync.WaitGroup
	for _, format := range []string{"plain", "tmux", "waybar", "claude"} {
		renders.Go(func() {
			for range 25 {
				wantContains(t, bar.run("status", "line", "--format", format), "1 working")
			}
		})
	}
	defer func() {
		renders.Wait()
		if s.read("~/git-calls") != "" || s.read(statusFile) != before {
			t.Error("a render called git, or wrote the state file")
		}
		if _, err := os.Stat(s.path(".git/index.lock")); err == nil {
			t.Error("index.lock was left")
		}
	}()
	for i := range 10 {
		s.write("file", strconv.Itoa(i))
		s.git("add", "file")
		s.git("-c", "core.fsync=none", "-c", "maintenance.auto=false", "commit", "-qm", "next")
	}
}

func TestStatusWatchFollowsChanges(t *testing.T) {
	s := newSandbox(t)
	screen := s.terminal(terminal.Options{Columns: 60, Rows: 8}, "status", "watch")
	screen.Await("No agent sessions are open")
	s.hook("codex", "PermissionRequest", fields{"tool_name": "Bash"})
	wantContains(t, screen.Await("● approval"), "codex", "repo", "Bash")

	for i := range 9 {
		s.run("status", "update", "claude", "working", "--session", strconv.Itoa(i))
	}
	wantContains(t, screen.Await("1 approval · 9 working"), "● approval")
	screen.Await("6 more lines")
	if screen.Press("q"); screen.Wait() != 0 {
		t.Error("q did not end it cleanly")
	}
}

func TestStatusWatchPrintsALineForEachChange(t *testing.T) {
	s := newSandbox(t)
	s.statusBackground(s.command("sh", "-c", `exec session-orchestrator status watch --json >"$HOME/lines"`))
	statusAwait(t, "the first line", func() bool { return strings.Contains(s.read("~/lines"), `"idle"`) })
	s.run("status", "update", "codex", "error")
	statusAwait(t, "the second line", func() bool { return strings.Contains(s.read("~/lines"), `"error"`) })
	if lines := s.read("~/lines"); strings.Count(lines, "\n") != 2 {
		t.Errorf("want two lines:\n%s", lines)
	}
}

func TestStatusSnapshotOpensWhole(t *testing.T) {
	s := newSandbox(t)
	snapshot, err := os.ReadFile("testdata/snapshots/v1/status/state.json")
	must(t, err)
	s.write(statusFile, string(snapshot))
	s.env = append(s.env, "SO_NOW=2026-01-01T00:05:00Z")
	want := []view.Row{
		{Agent: "gemini", ID: "gemini:manual", State: "error", Message: "quota", Age: 300},
		{Agent: "claude", ID: "claude:s1", Project: "/home/user/shop", State: "approval", Message: "Bash", Age: 240, PID: 4100},
		{Agent: "codex", ID: "codex:s2", Project: "/home/user/shop", State: "idle", Message: "Stop", Age: 180, PID: 4200},
	}
	if got := s.statusRows(); !slices.Equal(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
	if s.read(statusFile) != string(snapshot) {
		t.Error("reading changed the file")
	}
}
