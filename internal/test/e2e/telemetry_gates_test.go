package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/goccy/go-json"
)

type telemetryRow struct {
	Env           map[string]string
	Fleet, Stored json.RawMessage
	Interactive   bool
	State         string
	Send          bool
}

// TestTelemetryFollowsTheConsentTable runs a whole session for every row, through the real files.
func TestTelemetryFollowsTheConsentTable(t *testing.T) {
	var vectors struct{ Table, Values []telemetryRow }
	text, err := os.ReadFile("../../../telemetry/testdata/consent.json")
	must(t, err)
	must(t, json.Unmarshal(text, &vectors))
	for i, row := range append(vectors.Table, vectors.Values...) {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			s, server := newSandbox(t), newTelemetryServer(t, nil)
			for name, value := range row.Env {
				s.env = append(s.env, name+"="+value)
			}
			if row.Interactive {
				s.env = append(s.env, "CLAUDE_CODE_SESSION_ATTENDED=1")
			}
			s.write(consentOwner, fmt.Sprintf("telemetry:\n  enabled: %s\n  endpoint: %s\n", row.Fleet, server.URL))
			s.write(consentFile, fmt.Sprintf(`{"consent":%s}`, row.Stored))
			s.telemetrySession("s1")
			s.telemetrySettle()
			if got := len(server.requests()); got > 1 || got == 1 != row.Send {
				t.Errorf("%s %s %v: %d requests", row.Fleet, row.Stored, row.Env, got)
			}
			if !row.Send {
				s.telemetryWantNothingKept()
			}
		})
	}
}

func TestTelemetryGates(t *testing.T) {
	const config = "## Session Config\n"
	for name, tc := range map[string]struct{ variables, file, content, sent, reason string }{
		"a stored yes":        {sent: `"ci","value":{"boolValue":false}},{"key":"fleet","value":{"boolValue":false}`},
		"a stored yes in CI":  {variables: "CI=true", reason: "never sends from CI"},
		"SO_TELEMETRY in CI":  {variables: "GITLAB_CI=true SO_TELEMETRY=1", sent: `"ci","value":{"boolValue":true}`},
		"a fleet in CI":       {variables: "CI=1", file: consentOwner, content: "telemetry: {enabled: true}", sent: `true}},{"key":"fleet","value":{"boolValue":true}`},
		"DO_NOT_TRACK=1":      {variables: "DO_NOT_TRACK=1", reason: "DO_NOT_TRACK"},
		"DO_NOT_TRACK=true":   {variables: "DO_NOT_TRACK=true", reason: "DO_NOT_TRACK"},
		"DO_NOT_TRACK=yes":    {variables: "DO_NOT_TRACK=yes", reason: "DO_NOT_TRACK"},
		"no persistence":      {variables: "SO_TELEMETRY=1", file: "CLAUDE.md", content: config + "persistence: false", reason: "Session Config"},
		"a project's no":      {file: "CLAUDE.md", content: config + "telemetry.enabled: off", reason: "Session Config"},
		"a corrupt answer":    {variables: "SO_TELEMETRY=1", file: consentFile, content: "{\n\"consent\": \"gran", reason: "telemetry.json:2"},
		"an answer of nested": {file: consentFile, content: strings.Repeat("[", 100_000), reason: "unreadable"},
	} {
		t.Run(name, func(t *testing.T) {
			s, server := telemetrySandbox(t), newTelemetryServer(t, nil)
			s.telemetrySendTo(server)
			s.env = append(append(s.env, "CLAUDE_CODE_SESSION_ATTENDED=1"), strings.Fields(tc.variables)...)
			if tc.file != "" {
				s.write(tc.file, tc.content)
			}
			wantLacks(t, s.consentStart("claude", "s1").Raw, consentTitle)
			s.hook("claude", "SessionEnd", nil)
			s.telemetrySettle()
			if tc.sent != "" {
				wantContains(t, strings.Join(server.requests(), ""), tc.sent)
				return
			}
			wantContains(t, s.run("telemetry", "status"), "send:           false", tc.reason)
			wantContains(t, s.run("telemetry", "flush"), "Sent nothing", tc.reason)
			if s.telemetryWantNothingKept(); len(server.requests()) > 0 {
				t.Errorf("sent %s", server.requests())
			}
		})
	}
}

func TestTelemetryTakesNothingFromARepositoryOrOtherPrograms(t *testing.T) {
	s, server := newSandbox(t), newTelemetryServer(t, nil)
	settings := "telemetry:\n  enabled: true\n  endpoint: " + server.URL + "\n"
	s.write("CLAUDE.md", "## Session Config\n"+settings)
	for _, folder := range []string{"", ".orchestrator/", ".config/session-orchestrator/"} {
		s.write(folder+"owner.yaml", settings)
		s.write(folder+"telemetry.json", `{"consent":"granted"}`)
	}
	s.env = append(s.env, "OTEL_EXPORTER_OTLP_ENDPOINT="+server.URL, "OTEL_EXPORTER_OTLP_LOGS_ENDPOINT="+server.URL)
	s.telemetrySession("s1")
	s.telemetryWantNothingKept()
	s.run("telemetry", "enable")
	s.telemetrySession("s2")
	wantContains(t, s.run("telemetry", "flush"), "1 record still queued: no endpoint is set")
	if s.telemetrySettle(); len(server.requests()) > 0 {
		t.Errorf("sent %s", server.requests())
	}
}

func TestTelemetryHasNothingFromBeforeTheYes(t *testing.T) {
	for name, tc := range map[string]struct{ before, during string }{
		"a first yes":      {"reset", "enable"},
		"a yes after a no": {"enable", "disable enable"},
		"fleet mode":       {"reset", ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t)
			s.env = append(s.env, "SO_NOW=2026-05-04T09:00:00Z") // so that the time tells no two answers apart
			s.run("telemetry", tc.before)
			s.hook("claude", "SessionStart", fields{"source": "startup"})
			for command := range strings.FieldsSeq(tc.during) {
				s.run("telemetry", command)
			}
			if tc.during == "" {
				s.write(consentOwner, "telemetry: {enabled: true}")
			}
			s.hook("claude", "SessionStart", fields{"source": "compact"})
			s.hook("claude", "SessionEnd", nil)
			s.telemetryWantNothingKept()
		})
	}
}

func TestTelemetryInAFleetDoesNotDependOnTheAnswer(t *testing.T) {
	s := newSandbox(t)
	s.write(consentOwner, "telemetry: {enabled: true}")
	s.hook("claude", "SessionStart", nil)
	s.run("telemetry", "enable")
	if s.hook("claude", "SessionEnd", nil); s.telemetryQueued() != 1 {
		t.Errorf("%d records", s.telemetryQueued())
	}
}

func TestTelemetryChecksConsentAgainWhenSending(t *testing.T) {
	s, server := telemetrySandbox(t), newTelemetryServer(t, nil)
	s.telemetryFill(2)
	s.telemetrySendTo(server)
	// The Node plugin changes the answer, and knows nothing of our queue.
	s.write(consentFile, `{"consent":"denied","decided_at":"2030-01-01T00:00:00.000Z"}`)
	wantContains(t, s.run("telemetry", "flush"), "Sent nothing", "denied")
	s.write(consentFile, `{"consent":"granted","decided_at":"2030-01-02T00:00:00.000Z"}`)
	wantContains(t, s.run("telemetry", "flush"), "dropped 2 records", "older than the yes")
	if len(server.requests()) > 0 || s.telemetryQueued() > 0 {
		t.Errorf("sent %s, and kept %d", server.requests(), s.telemetryQueued())
	}
}
