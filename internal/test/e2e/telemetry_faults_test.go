//go:build linux

package e2e

import (
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestTelemetryFailsClosedAndLeavesMemory(t *testing.T) {
	inPlace := func(create func(path string) error) func(*sandbox) {
		return func(s *sandbox) {
			s.write(consentOwner, "telemetry: {enabled: true}")
			must(s.t, create(s.path(consentFile)))
		}
	}
	for name, spoil := range map[string]func(*sandbox){
		"garbage":    func(s *sandbox) { s.write(consentFile, "\x00\xff garbage") },
		"empty":      func(s *sandbox) { s.write(consentFile, "") },
		"null":       func(s *sandbox) { s.write(consentFile, "null") },
		"a list":     func(s *sandbox) { s.write(consentFile, `["granted"]`) },
		"huge":       func(s *sandbox) { s.write(consentFile, "{}"); must(s.t, os.Truncate(s.path(consentFile), 1<<30)) },
		"a FIFO":     inPlace(func(path string) error { return syscall.Mkfifo(path, 0o600) }),
		"a device":   inPlace(func(path string) error { return os.Symlink("/dev/zero", path) }),
		"a bad link": inPlace(func(path string) error { return os.Symlink("gone", path) }),
		"a folder":   inPlace(func(path string) error { return os.Mkdir(path, 0o700) }),
		"no HOME":    func(s *sandbox) { s.env = append(s.env, "HOME=", "SO_TELEMETRY=1") },
	} {
		t.Run(name, func(t *testing.T) {
			s := consentSandbox(t)
			spoil(s)
			s.telemetryWantOffWithMemory()
			wantContains(t, s.run("telemetry", "status", "--json"), `"send":false`, "unreadable", "telemetry.json")
		})
	}
}

func (s *sandbox) telemetryWantOffWithMemory() {
	s.t.Helper()
	s.write(".orchestrator/metrics/learnings.jsonl", `{"id":"l-1","subject":"cents","insight":"Amounts are whole cents.","confidence":0.9}`)
	for _, host := range []string{"claude", "codex"} {
		started := s.consentStart(host, host)
		wantContains(s.t, started.Model, "Amounts are whole cents.")
		wantLacks(s.t, started.Raw, consentTitle)
		s.hook(host, "SessionEnd", fields{"session_id": host})
	}
	if queue := s.read(telemetryQueue); queue != "" {
		s.t.Errorf("recorded %s", queue)
	}
}

func TestTelemetryInAReadOnlyHome(t *testing.T) {
	s := consentSandbox(t)
	s.obeyModes()
	must(t, os.Chmod(s.home, 0o500))
	t.Cleanup(func() { must(t, os.Chmod(s.home, 0o700)) })
	s.telemetryWantOffWithMemory()
	if got := s.try("", "telemetry", "enable"); got.status != 2 || !strings.Contains(got.stderr, "permission denied") {
		t.Errorf("got %+v", got)
	}
}

func TestTelemetryWithAQueueThatIsNoFile(t *testing.T) {
	s := telemetrySandbox(t)
	must(t, os.MkdirAll(s.path(telemetryFolder), 0o700))
	must(t, syscall.Mkfifo(s.path(telemetryQueue), 0o600))
	s.telemetrySession("s1")
	wantContains(t, s.run("telemetry", "status")+s.try("", "telemetry", "flush").stderr, "⚠", "queue.jsonl: not a regular file")
	s.run("telemetry", "disable")
	s.telemetryWantNothingKept()
}
