package e2e

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	telemetryFolder = "~/.local/state/session-orchestrator/telemetry"
	telemetryQueue  = telemetryFolder + "/queue.jsonl"
)

// telemetryServer is an endpoint on loopback that keeps what it is sent.
type telemetryServer struct {
	*httptest.Server
	mutex  sync.Mutex
	bodies []string
}

// newTelemetryServer answers 200, unless answer does otherwise.
func newTelemetryServer(t testing.TB, answer func(w http.ResponseWriter, r *http.Request, body string)) *telemetryServer {
	server := &telemetryServer{}
	server.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		server.mutex.Lock()
		server.bodies = append(server.bodies, string(body))
		server.mutex.Unlock()
		if answer != nil {
			answer(w, r, string(body))
		}
	}))
	t.Cleanup(server.Close)
	return server
}

func (server *telemetryServer) requests() []string {
	server.mutex.Lock()
	defer server.mutex.Unlock()
	return slices.Clone(server.bodies)
}

func telemetryRecordsIn(bodies ...string) int {
	return strings.Count(strings.Join(bodies, ""), `"timeUnixNano"`)
}

// telemetrySandbox has a stored yes, and no endpoint.
func telemetrySandbox(t testing.TB) *sandbox {
	s := newSandbox(t)
	s.run("telemetry", "enable")
	return s
}

func (s *sandbox) telemetrySendTo(server *telemetryServer) {
	s.env = append(s.env, "SO_TELEMETRY_ENDPOINT="+server.URL)
}

// telemetrySession runs a whole session, and leaves its sender at work.
func (s *sandbox) telemetrySession(id string) {
	s.t.Helper()
	s.hook("claude", "SessionStart", fields{"session_id": id, "source": "startup"})
	s.hook("claude", "SessionEnd", fields{"session_id": id})
}

// telemetrySenders counts the children that this sandbox's sessions have left.
func (s *sandbox) telemetrySenders() int {
	s.t.Helper()
	var commands []byte
	switch runtime.GOOS {
	case "windows":
		s.t.Skip("needs a list of processes")
	case "linux":
		paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
		for _, path := range paths {
			command, _ := os.ReadFile(path) // it may have ended
			commands = append(append(commands, command...), '\n')
		}
	default:
		var err error
		commands, err = exec.Command("ps", "-A", "-ww", "-o", "args").Output()
		must(s.t, err)
	}
	count := 0
	for command := range strings.Lines(string(commands)) {
		if strings.Contains(command, "send-queued") && strings.Contains(command, s.repo) {
			count++
		}
	}
	return count
}

func (s *sandbox) telemetrySettle() {
	s.t.Helper()
	telemetryAwait(s.t, "no sender is left", func() bool { return s.telemetrySenders() == 0 })
}

func telemetryAwait(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// telemetryFill queues n records, of which the one at index i ended i seconds after 1970.
func (s *sandbox) telemetryFill(n int) {
	s.t.Helper()
	s.env = append(s.env, "SO_NOW=1970-01-01T00:00:00Z")
	s.telemetrySession("first")
	s.env = s.env[:len(s.env)-1]
	line := s.read(telemetryQueue)
	var queue strings.Builder
	for i := range n {
		queue.WriteString(strings.Replace(line, `"time":"1970-01-01T00:00:00Z"`, fmt.Sprintf(`"time":"1970-01-01T00:%02d:%02dZ"`, i/60, i%60), 1))
	}
	s.write(telemetryQueue, queue.String())
}

func (s *sandbox) telemetryQueued() int { return strings.Count(s.read(telemetryQueue), "\n") }

// telemetryWantNothingKept looks for an id or a record anywhere in the home.
func (s *sandbox) telemetryWantNothingKept() {
	s.t.Helper()
	wantLacks(s.t, strings.ReplaceAll(telemetryFilesIn(s.t, s.home), " ", ""), `"anon_id":"`)
	if _, err := os.Stat(s.path(telemetryFolder)); err == nil {
		s.t.Errorf("%s is there", telemetryFolder)
	}
}

// telemetryFilesIn joins the names and contents of all files in a folder, but git's.
func telemetryFilesIn(t testing.TB, folder string) string {
	t.Helper()
	var all strings.Builder
	must(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" {
			return fs.SkipDir
		}
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		fmt.Fprintf(&all, "%s\n%s\n", entry.Name(), content)
		return err
	}))
	return all.String()
}
