//go:build unix

package e2e

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

const sessionsLedger = ".orchestrator/metrics/sessions.jsonl"

func TestHookActsWhileInputIsHeldOpen(t *testing.T) {
	s := newSandbox(t)
	s.hook("claude", "SessionStart", fields{"source": "startup"})
	for _, sent := range []string{"", fmt.Sprintf(`{"hook_event_name":"SessionEnd","session_id":"s1","reason":"clear","cwd":%q}`, s.repo)} {
		in, host, err := os.Pipe()
		must(t, err)
		_, err = host.WriteString(sent)
		must(t, err)
		cmd := s.command("session-orchestrator", "hook", "claude")
		cmd.Stdin = in
		if output, err := cmd.Output(); err != nil || len(output) > 0 {
			t.Errorf("got %q, %v", output, err)
		}
		_, _ = in.Close(), host.Close()
	}
	wantContains(t, s.read(sessionsLedger), `"status":"completed"`)
}

func TestTwinHooksShowAndRecordOnce(t *testing.T) {
	s := newSandbox(t)
	s.env = append(s.env, "CLAUDE_CODE_SESSION_ATTENDED=1", "CLAUDE_CODE_ENTRYPOINT=cli")
	var replies [4]reply
	for _, event := range []string{"SessionStart", "SessionEnd"} {
		var twins sync.WaitGroup
		for i := range replies {
			twins.Go(func() { replies[i].Raw += s.hook("claude", event, fields{"source": "startup"}).Raw })
		}
		twins.Wait()
	}
	all := fmt.Sprint(replies)
	if strings.Count(all, "systemMessage") != 1 || strings.Count(s.read(sessionsLedger), "\n") != 1 {
		t.Errorf("shown:\n%s\nrecorded:\n%s", all, s.read(sessionsLedger))
	}
}

func TestKilledSessionIsRecordedOnceAsAbandoned(t *testing.T) {
	s := newSandbox(t)
	host := s.command("sleep", "600")
	must(t, host.Start())
	ours := s.env
	s.env = append(s.env, fmt.Sprint("CLAUDE_PID=", host.Process.Pid))
	s.hook("claude", "SessionStart", fields{"source": "startup"})
	s.hook("claude", "PostToolUse", fields{"tool_name": "Write", "tool_input": fields{"file_path": "half.go"}})

	s.env = ours
	s.hook("claude", "SessionStart", fields{"session_id": "s2", "source": "startup"})
	if got := s.read(sessionsLedger); got != "" {
		t.Errorf("a live session was recorded: %s", got)
	}
	must(t, host.Process.Kill())
	_ = host.Wait()
	for _, id := range []string{"s3", "s4"} {
		got := s.hook("claude", "SessionStart", fields{"session_id": id, "source": "startup"})
		wantContains(t, got.Person, "1 session ever")
		wantContains(t, got.Model, "interrupted before its end; edited half.go")
	}
	if got := s.read(sessionsLedger); strings.Count(got, "\n") != 1 || !strings.Contains(got, `"status":"abandoned"`) {
		t.Errorf("recorded: %s", got)
	}
}

func TestEndThatMeetsAHeldLockIsRecordedByTheNextStart(t *testing.T) {
	s := newSandbox(t)
	s.hook("claude", "SessionStart", fields{"source": "startup"})
	unlock, err := store.Lock(s.path(sessionsLedger+".lock"), store.Shared, time.Second)
	must(t, err)
	s.hook("claude", "SessionEnd", nil)
	if got := s.read(sessionsLedger); got != "" {
		t.Errorf("written under another's lock: %s", got)
	}
	unlock()
	s.hook("claude", "SessionStart", fields{"session_id": "s2", "source": "startup"})
	wantContains(t, s.read(sessionsLedger), `"session_id":"s1","session_type":"unknown","status":"completed"`)
}

func TestKilledLockHolderHoldsNothingUp(t *testing.T) {
	s := newSandbox(t)
	s.hook("claude", "SessionStart", fields{"source": "startup"})
	s.write(sessionsLedger+".lock", "")
	holder := s.command("sh", "-c", `exec 9<"$0" && flock 9 && echo held && exec sleep 600`, s.path(sessionsLedger+".lock"))
	output, err := holder.StdoutPipe()
	must(t, err)
	must(t, holder.Start())
	if _, err := bufio.NewReader(output).ReadString('\n'); err != nil {
		t.Skip("needs the flock program")
	}
	must(t, holder.Process.Kill())
	_ = holder.Wait()
	s.hook("claude", "SessionEnd", nil)
	wantContains(t, s.read(sessionsLedger), `"session_id":"s1"`)
}

func TestSessionNeedsNeitherGitNorItsTranscript(t *testing.T) {
	s := newSandbox(t)
	s.write("~/bin/git", "#!/bin/sh\ntouch \"$HOME/git-ran\"\nexec sleep 60\n")
	s.write("~/transcript.jsonl", "")
	must(t, os.Chmod(s.path("~/bin/git"), 0o755))
	must(t, os.Truncate(s.path("~/transcript.jsonl"), 200<<20))
	s.env = append(s.env, "PATH="+s.path("~/bin")+":"+os.Getenv("PATH"))
	for _, host := range []string{"claude", "codex"} {
		more := fields{"session_id": host, "source": "startup", "transcript_path": s.path("~/transcript.jsonl")}
		wantContains(t, s.hook(host, "SessionStart", more).Person, "📚")
		s.hook(host, "SessionEnd", more)
		wantContains(t, s.read(sessionsLedger), `"platform":"`+host+`","branch":"main"`)
	}
	if _, err := os.Stat(s.path("~/git-ran")); err == nil {
		t.Error("a hook ran git")
	}
}

func TestSessionOutlivesItsWorktree(t *testing.T) {
	s := newSandbox(t)
	s.git("commit", "-q", "--allow-empty", "-m", "first")
	linked := s.path("~/linked")
	s.git("worktree", "add", "-q", "-b", "side", linked)
	s.hook("claude", "SessionStart", fields{"source": "startup", "cwd": linked})
	s.git("worktree", "remove", linked)
	s.hook("claude", "SessionEnd", fields{"cwd": linked})
	wantContains(t, s.read(sessionsLedger), `"branch":"side"`)
}
