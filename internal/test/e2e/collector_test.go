//go:build collector

package e2e

import (
	"compress/gzip"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/goccy/go-json"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// TestCollectorPassesARecordOnWhole runs the real Collector, and a machine, as docs/reference/fleet.md sets them up.
func TestCollectorPassesARecordOnWhole(t *testing.T) {
	s := newSandbox(t)
	arrived := make(chan []byte, 1)
	backend := newTelemetryServer(t, func(_ http.ResponseWriter, _ *http.Request, body string) {
		unpacked, err := gzip.NewReader(strings.NewReader(body))
		if err != nil {
			t.Error(err)
			return
		}
		payload, _ := io.ReadAll(unpacked) // the comparison shows what is missing
		arrived <- payload
	})
	address := collectorStart(t, s, backend.URL)

	// The first session has no endpoint, so that its payload can be seen before it leaves.
	s.write(consentOwner, "telemetry: {enabled: true}")
	s.telemetrySession("s1")
	first := s.run("telemetry", "show", "--json")
	s.write(consentOwner, strings.Replace(collectorSample(t, "owner.yaml"), "https://collector.example.com:4318", "http://"+address, 1))
	wantContains(t, s.run("telemetry", "flush"), "Sent 1 record.")
	telemetryAwait(t, "the record has arrived", func() bool { return len(arrived) > 0 })
	var sent, got any
	must(t, json.Unmarshal([]byte(first), &sent))
	must(t, json.Unmarshal(<-arrived, &got))
	isEmptyList := func(_ string, value any) bool { // the Collector leaves one out
		list, ok := value.([]any)
		return ok && len(list) == 0
	}
	if diff := cmp.Diff(sent, got, cmpopts.IgnoreMapEntries(isEmptyList)); diff != "" {
		t.Errorf("-sent +arrived:\n%s", diff)
	}

	s.hook("codex", "SessionStart", fields{"session_id": "s2"})
	s.hook("codex", "UserPromptSubmit", fields{"session_id": "s2", "prompt": "$recall"})
	s.hook("codex", "SessionEnd", fields{"session_id": "s2"})
	telemetryAwait(t, "the session's own sender has delivered", func() bool { return len(arrived) > 0 })
	wantContains(t, string(<-arrived), `"codex"`, `"session-orchestrator:recall"`, `{"key":"fleet","value":{"boolValue":true}}`)
	s.telemetrySettle()
}

// collectorSample returns the block of docs/reference/fleet.md that opens with a file's name.
func collectorSample(t *testing.T, name string) string {
	t.Helper()
	page, err := os.ReadFile("../../../docs/reference/fleet.md")
	must(t, err)
	_, rest, found := strings.Cut(string(page), name+"\n")
	if !found {
		t.Fatalf("docs/reference/fleet.md shows no %s", name)
	}
	block, _, _ := strings.Cut(rest, "```")
	return block
}

func collectorStart(t *testing.T, s *sandbox, backend string) (address string) {
	t.Helper()
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", s.path("~/collector"), ".")
	build.Dir = "testdata/collector"
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	address = free.Addr().String()
	must(t, free.Close())

	s.write("~/collector.yaml", collectorSample(t, "# collector.yaml"))
	log, err := os.Create(s.path("~/collector.log"))
	must(t, err)
	defer log.Close()
	collector := s.command(s.path("~/collector"), "--config", s.path("~/collector.yaml"))
	collector.Env, collector.Stderr = []string{"HOME=" + s.home, "LISTEN=" + address, "BACKEND=" + backend}, log
	must(t, collector.Start())
	t.Cleanup(func() {
		if _ = collector.Wait(); t.Failed() { // the end of the test has killed it
			t.Log(s.read("~/collector.log"))
		}
	})
	telemetryAwait(t, "the Collector is ready", func() bool { return strings.Contains(s.read("~/collector.log"), "Everything is ready") })
	return address
}
