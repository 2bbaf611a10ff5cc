package e2e

import (
	"os"
	"strings"
	"testing"
)

func TestTelemetryOpensVersion1Files(t *testing.T) {
	s := consentSandbox(t)
	sample := func(name string) string {
		content, err := os.ReadFile("testdata/snapshots/v1/telemetry/" + name)
		must(t, err)
		return string(content)
	}
	s.write(consentFile, sample("telemetry.json"))
	for _, name := range []string{"queue.jsonl", "history.jsonl", "retry.json"} {
		s.write(telemetryFolder+"/"+name, sample(name))
	}
	s.env = append(s.env, "SO_NOW=2026-05-04T10:00:00Z")
	s.write(consentOwner, "telemetry: {endpoint: 'https://collector.example.com:4318'}")
	wantContains(t, s.run("telemetry", "status", "--json"), `"state":"enabled-consent"`, `"anon_id_present":true`,
		`"last_flush_at":"2026-05-03T17:00:00.000Z"`, `"count":1`, `"last_error":"HTTP 503 Service Unavailable"`, `"problems":[]`)
	wantContains(t, s.run("telemetry", "report", "--json"), `"sessions":2`, `"phases_failed":{"check":1}`)
	if got := s.run("telemetry", "show", "--json"); got != sample("payload.json") {
		t.Errorf("the payload is %s", got)
	}

	s.write(consentOwner, "")
	s.write(consentFile, strings.Replace(sample("telemetry.json"), `"granted"`, "null", 1))
	if s.consentAsked("codex", "s1") {
		t.Error("a question that was shown is shown again")
	}
}
