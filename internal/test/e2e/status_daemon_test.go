//go:build unix

package e2e

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

// statusSocket gives the sandbox a runtime folder with a path that is short enough for a socket.
func (s *sandbox) statusSocket() string {
	s.t.Helper()
	folder, err := os.MkdirTemp("", "so") // t.TempDir's path holds the test's name
	must(s.t, err)
	s.t.Cleanup(func() { _ = os.RemoveAll(folder) })
	s.env = append(s.env, "XDG_RUNTIME_DIR="+folder)
	return filepath.Join(folder, "agent-status-indicator", "agent-status.sock")
}

func (s *sandbox) statusDaemon(socket string) (daemon *exec.Cmd, kill func()) {
	s.t.Helper()
	daemon = s.command("session-orchestrator", "status", "daemon")
	output, err := daemon.StdoutPipe()
	must(s.t, err)
	kill = s.statusBackground(daemon)
	if line, _ := bufio.NewReader(output).ReadString('\n'); line != "agent-status daemon listening on "+socket+"\n" {
		s.t.Fatalf("the daemon said %q", line)
	}
	return daemon, kill
}

// statusRequest asks again when this process was too slow for the daemon's patience.
func statusRequest(t *testing.T, socket, request string) (answer string) {
	t.Helper()
	statusAwait(t, "the daemon answers", func() bool {
		client, err := net.Dial("unix", socket)
		must(t, err)
		defer client.Close()
		_, _ = io.WriteString(client, request+"\n")
		answer, _ = bufio.NewReader(client).ReadString('\n')
		return answer != "" && !strings.Contains(answer, "no whole line")
	})
	return strings.TrimSuffix(answer, "\n")
}

func TestStatusDaemonSpeaksTheProtocol(t *testing.T) {
	s := newSandbox(t)
	socket := s.statusSocket()
	daemon, _ := s.statusDaemon(socket)
	if info, err := os.Stat(socket); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the socket is not private: %v, %v", info, err)
	}
	silent, err := net.Dial("unix", socket)
	must(t, err)
	defer silent.Close()

	for _, c := range []struct{ request, want string }{
		{`{"action":"get"}`, `{"ok":false,"error":"unsupported action"}`},
		{`{"action":"update","agent":"emacs","state":"idle"}`, `{"ok":false,"error":"invalid agent: emacs"}`},
		{`{"action":"update","agent":"codex","state":"asleep"}`, `{"ok":false,"error":"invalid state: asleep"}`},
		{`[`, `{"ok":false,"error":"invalid request`},
		{strings.Repeat("x", 1<<20), `{"ok":false,"error":"request is over the limit of 65536 bytes"}`},
		{`{"action":"update","agent":"codex","state":"approval","message":"","session":"a","event":""}`, `{"ok":true}`},
	} {
		wantContains(t, statusRequest(t, socket, c.request), c.want)
	}
	s.wantStatus("a approval")
	dismissal, _ := io.ReadAll(silent)
	wantContains(t, string(dismissal), "no whole line came")

	must(t, daemon.Process.Signal(syscall.SIGTERM))
	must(t, daemon.Wait())
	if _, err := os.Lstat(socket); err == nil {
		t.Error("the socket was left")
	}
}

func TestStatusDaemonRunsOnlyOnce(t *testing.T) {
	s := newSandbox(t)
	socket := s.statusSocket()
	_, kill := s.statusDaemon(socket)
	wantRefusal := func() {
		t.Helper()
		if got := s.try("", "status", "daemon"); got.status != 1 || !strings.Contains(got.stderr, "already running") {
			t.Errorf("a second daemon: %+v", got)
		}
		wantContains(t, statusRequest(t, socket, `{"action":"update","agent":"all","state":"idle"}`), `{"ok":true}`)
	}
	wantRefusal()
	s.env = append(s.env, "XDG_CACHE_HOME="+s.path("~/other")) // so that only the socket gives the first away
	wantRefusal()

	kill()
	s.statusDaemon(socket) // over the socket that was left
}

func TestStatusSocketOfAKilledDaemonIsUninstalled(t *testing.T) {
	s := newSandbox(t)
	socket := s.statusSocket()
	_, kill := s.statusDaemon(socket)
	kill()
	s.run("uninstall")
	if _, err := os.Lstat(filepath.Dir(socket)); err == nil {
		t.Error("the socket's folder was left")
	}
}

func TestStatusDaemonKeepsTheFileTrueAndWritesOnlyOnChange(t *testing.T) {
	s := newSandbox(t)
	_, killFirst := s.statusHost()
	s.hook("claude", "UserPromptSubmit", fields{"session_id": "killed"})
	s.statusHost()
	s.hook("claude", "PermissionRequest", nil)
	s.statusDaemon(s.statusSocket())
	killFirst()
	statusAwait(t, "the session is dropped", func() bool { return !strings.Contains(s.read(statusFile), "killed") })

	before := s.read(statusFile) // every write has a new updated_at
	time.Sleep(1200 * time.Millisecond)
	if after := s.read(statusFile); after != before || !strings.Contains(after, "approval") {
		t.Errorf("the file went from\n%s\nto\n%s", before, after)
	}
}

func TestStatusHooksLeaveNoProcessBehind(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("reads /proc")
	}
	s := newSandbox(t)
	for cycle := range 100 {
		for _, event := range []string{"SessionStart", "SessionEnd"} {
			hook := s.command("session-orchestrator", "hook", "claude")
			hook.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":%q,"session_id":"s%d"}`, event, cycle))
			must(t, hook.Start())
			if cycle%3 == 0 {
				time.Sleep(time.Duration(cycle) * 100 * time.Microsecond)
				_ = hook.Process.Kill()
			}
			_ = hook.Wait()
		}
	}
	if left := statusProcessesIn(s.home); len(left) > 0 {
		t.Errorf("left running: %v", left)
	}
	s.hook("claude", "PermissionRequest", fields{"session_id": "after"}) // no lock is left held, and the file is whole
	wantContains(t, s.run("status", "line"), "1 approval")

	s.statusHost()
	if len(statusProcessesIn(s.home)) != 1 {
		t.Error("the search does not find a process that is there")
	}
}

func statusProcessesIn(home string) (found []string) {
	environments, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range environments {
		if variables, _ := os.ReadFile(path); bytes.Contains(variables, []byte("HOME="+home+"\x00")) {
			found = append(found, filepath.Dir(path))
		}
	}
	return found
}

func TestStatusExecRelaysAtOnceAndPassesASignalOn(t *testing.T) {
	s := newSandbox(t)
	const started = `{"type":"thread.started","thread_id":"t1"}` + "\n"
	s.write("~/bin/codex", "#!/bin/sh\nprintf '"+started+"no line end yet'\nexec sleep 600\n")
	must(t, os.Chmod(s.path("~/bin/codex"), 0o755))
	s.env = append(s.env, "PATH="+s.path("~/bin")+":"+os.Getenv("PATH"))
	wrapper := s.command("sh", "-c", `exec session-orchestrator status exec -- go >"$HOME/output"`)
	s.statusBackground(wrapper)
	statusAwait(t, "the run shows", func() bool {
		return s.read("~/output") == started+"no line end yet" && strings.Contains(s.read(statusFile), "codex:t1")
	})
	s.wantStatus("codex:t1 working")

	must(t, wrapper.Process.Signal(syscall.SIGTERM))
	if _ = wrapper.Wait(); wrapper.ProcessState.ExitCode() != 143 {
		t.Errorf("it ended with %v; want exit status 143", wrapper.ProcessState)
	}
	s.wantStatus("codex:t1 error")
}
