package telemetry_test

import (
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-json"
	"pgregory.net/rapid"

	"github.com/sessionorchestrator/session-orchestrator/skills"
	"github.com/sessionorchestrator/session-orchestrator/telemetry"
)

func TestEverySkillCanBeCounted(t *testing.T) {
	names, err := fs.Glob(skills.Files(), "*")
	if got := telemetry.NewRecord("", telemetry.Usage{Skills: names}).Skills; err != nil || len(names) == 0 || len(got) != len(names) {
		t.Errorf("of %q, got %q, %v", names, got, err)
	}
}

func TestDurationBuckets(t *testing.T) {
	started := time.Unix(1e9, 0)
	for _, row := range readVectors(t).Duration {
		usage := telemetry.Usage{Started: started, Ended: started.Add(time.Duration(row.Seconds) * time.Second)}
		if got := telemetry.NewRecord("", usage).Duration; got != row.Bucket {
			t.Errorf("%d s: got %s, want %s", row.Seconds, got, row.Bucket)
		}
	}
}

func TestCountBuckets(t *testing.T) {
	for n, want := range map[int]string{0: "0", 1: "1-5", 5: "1-5", 6: "6-15", 15: "6-15", 16: "16-50", 50: "16-50", 51: ">50"} {
		if got := telemetry.NewRecord("", telemetry.Usage{LearningsShown: n, LearningsStale: n}); got.LearningsShown != want || got.LearningsStale != want {
			t.Errorf("%d: got %+v", n, got)
		}
	}
}

// A queue is a file that anything may have changed, so no field of a Record is trusted.
func TestNoTextInARecordReachesThePayload(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const marker = "zqzq"
		around := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"", "1.2.3", "1.2.3-", "claude", "session-orchestrator:", "ran"}))
		text := func() string { return around.Draw(t, "before") + marker + around.Draw(t, "after") }
		payload, err := telemetry.Payload([]telemetry.Record{{
			ID: text(), Time: time.Unix(0, 0).In(time.FixedZone(text(), 0)), Version: text(), Host: text(), OS: text(), Arch: text(), Duration: text(),
			Phases: map[string]string{text(): "ran", "check": text()}, LearningsShown: text(), LearningsStale: text(), Skills: []string{text()},
		}})
		if err != nil || !json.Valid(payload) || strings.Contains(string(payload), marker) {
			t.Fatalf("%v: %s", err, payload)
		}
	})
}

func TestRecordsOfOneBuildShareAResource(t *testing.T) {
	payload, err := telemetry.Payload([]telemetry.Record{{Version: "1.0.0"}, {Version: "1.0.0"}, {Version: "1.1.0"}})
	if text := string(payload); err != nil || strings.Count(text, "service.version") != 2 || strings.Count(text, "timeUnixNano") != 3 {
		t.Errorf("%v: %s", err, payload)
	}
}
