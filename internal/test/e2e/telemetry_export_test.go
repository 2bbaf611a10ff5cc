package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestTelemetrySendsOneRecordPerSession(t *testing.T) {
	s := newSandbox(t)
	server := newTelemetryServer(t, func(_ http.ResponseWriter, r *http.Request, _ string) {
		if got := fmt.Sprint(r.Method, r.URL, r.Header["Content-Type"], r.Header["X-Team"]); got != "POST/otlp/v1/logs [application/json] [blue]" {
			t.Errorf("got %s", got)
		}
	})
	s.write(consentOwner, "telemetry:\n  enabled: true\n  endpoint: "+server.URL+"/otlp/\n  headers: {X-Team: blue}\n")
	s.env = append(s.env, "SO_NOW=2026-05-04T09:00:00Z")
	for _, source := range []string{"startup", "compact", "compact"} {
		s.hook("claude", "SessionStart", fields{"source": source})
		s.hook("claude", "Stop", nil)
	}
	s.hook("claude", "UserPromptSubmit", fields{"prompt": "/session-orchestrator:recall tests, not /telemetry; then $remember."})
	for _, skill := range []string{"claims", "other:memory-review", "private-skill"} {
		s.hook("claude", "PreToolUse", fields{"tool_name": "Skill", "tool_input": fields{"skill": skill}})
	}
	s.hook("claude", "PreToolUse", fields{"tool_name": "Bash", "tool_input": fields{"command": "cat ~/.codex/skills/session-start/SKILL.md"}})
	s.env = append(s.env, "SO_NOW=2026-05-04T09:20:00Z")
	s.hook("claude", "SessionEnd", nil)
	s.hook("claude", "SessionEnd", nil)
	s.hook("claude", "SessionStart", fields{"source": "resume"})
	s.hook("claude", "SessionEnd", nil)
	s.telemetrySettle()

	sent := strings.Join(server.requests(), "")
	if telemetryRecordsIn(sent) != 1 || s.telemetryQueued() != 0 {
		t.Errorf("kept %d, and sent %s", s.telemetryQueued(), sent)
	}
	wantContains(t, sent, `"15-60m"`, `{"key":"session","value":{"stringValue":"ran"}}`, ":claims", ":recall", ":remember", ":session-start")
	wantLacks(t, sent, "private-skill", "memory-review", ":telemetry")
	wantContains(t, s.run("telemetry", "status"), "last_flush_at:  2026-05-04T09:20:00.000Z")
}

func TestTelemetrySendsASessionOnceThatWasTakenForAbandoned(t *testing.T) {
	s, server := telemetrySandbox(t), newTelemetryServer(t, nil)
	s.telemetrySendTo(server)
	s.env = append(s.env, "SO_NOW=2026-05-04T09:00:00Z")
	s.hook("codex", "SessionStart", fields{"session_id": "idle", "source": "startup"})
	s.env = append(s.env, "SO_NOW=2026-05-06T09:00:00Z")
	s.hook("codex", "SessionStart", fields{"session_id": "other", "source": "startup"})
	s.hook("codex", "SessionStart", fields{"session_id": "idle", "source": "compact"})
	s.hook("codex", "SessionEnd", fields{"session_id": "idle"})
	if s.telemetrySettle(); telemetryRecordsIn(server.requests()...) != 1 || s.telemetryQueued() != 0 {
		t.Errorf("kept %d, and sent %s", s.telemetryQueued(), server.requests())
	}
}

func TestTelemetryHooksDoNotWaitForAServer(t *testing.T) {
	release := make(chan struct{})
	s, server := telemetrySandbox(t), newTelemetryServer(t, func(http.ResponseWriter, *http.Request, string) { <-release })
	defer close(release)
	s.telemetrySendTo(server)
	s.telemetrySession("s1")
	if s.telemetrySenders() != 1 {
		t.Error("the hook outlasted its sender")
	}
	telemetryAwait(t, "the request has come", func() bool { return len(server.requests()) == 1 })
	s.telemetrySession("s2")
	s.telemetrySettle()
	s.telemetrySession("s3")
	if s.telemetrySettle(); len(server.requests()) != 1 || s.telemetryQueued() != 3 {
		t.Errorf("%d requests, %d queued", len(server.requests()), s.telemetryQueued())
	}
	wantContains(t, s.run("telemetry", "status"), "no answer in time")
}

func TestTelemetryBacksOffFromAFailingServer(t *testing.T) {
	const refuses = 0
	for status, kept := range map[int]int{refuses: 1, 429: 1, 502: 1, 503: 1, 504: 1, 500: 0, 401: 0, 404: 0} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			s, server := telemetrySandbox(t), newTelemetryServer(t, func(w http.ResponseWriter, _ *http.Request, _ string) {
				if status == refuses {
					panic(http.ErrAbortHandler)
				}
				w.WriteHeader(status)
			})
			s.telemetrySendTo(server)
			for i, step := range []struct {
				at       string
				requests int
			}{{"09:00:00", 1}, {"09:00:29", 1}, {"09:01:01", 2}, {"09:02:00", 2}, {"09:03:02", 3}} {
				s.env = append(s.env, "SO_NOW=2026-05-04T"+step.at+"Z")
				s.telemetrySession(step.at)
				if s.telemetrySettle(); len(server.requests()) != step.requests || i == 0 && s.telemetryQueued() != kept {
					t.Fatalf("at %s: %d requests, %d queued", step.at, len(server.requests()), s.telemetryQueued())
				}
			}
			if got := s.try("", "telemetry", "flush"); kept > 0 && (got.status != 1 || len(server.requests()) != 4) {
				t.Errorf("flush did not try at once: %+v", got)
			}
		})
	}
}

func TestTelemetryHonoursRetryAfter(t *testing.T) {
	for _, wait := range []string{"7200", "Mon, 04 May 2026 11:00:00 GMT"} {
		s, server := telemetrySandbox(t), newTelemetryServer(t, func(w http.ResponseWriter, _ *http.Request, _ string) {
			w.Header().Set("Retry-After", wait)
			w.WriteHeader(http.StatusTooManyRequests)
		})
		s.telemetryFill(1)
		s.telemetrySendTo(server)
		for _, step := range [][2]string{{"09:00:00", "1 HTTP 429"}, {"10:59:00", "1 pause, which ends in 1m"}, {"11:00:00", "2 HTTP 429"}} {
			s.env = append(s.env, "SO_NOW=2026-05-04T"+step[0]+"Z")
			said := s.try("", "telemetry", "flush").stdout
			if requests, says, _ := strings.Cut(step[1], " "); fmt.Sprint(len(server.requests())) != requests || !strings.Contains(said, says) {
				t.Errorf("%s at %s: %d requests; %s", wait, step[0], len(server.requests()), said)
			}
		}
	}
}

func TestTelemetryFlush(t *testing.T) {
	const seventh = `"timeUnixNano":"7000000000"`
	for name, tc := range map[string]struct {
		answer func(body string) (int, string)
		says   string
	}{
		"in batches": {func(string) (int, string) { return 200, "{}" }, "Sent 120 records.\n"},
		"split when too large": {func(body string) (int, string) {
			return map[bool]int{true: 413, false: 200}[len(body) > 8<<10], ""
		}, "Sent 120 records.\n"},
		"past a bad record": {func(body string) (int, string) {
			return map[bool]int{true: 400, false: 200}[strings.Contains(body, seventh)], `{"message":"too old"}`
		}, "Sent 119 records, dropped 1 record: HTTP 400 Bad Request: too old\n"},
		"a partial success": {func(body string) (int, string) {
			return 200, map[bool]string{true: `{"partialSuccess":{"rejectedLogRecords":"2","errorMessage":"full\u001b[2J"}}`}[strings.Contains(body, seventh)]
		}, "Sent 118 records, dropped 2 records: full [2J\n"},
		"stopped by a refusal": {func(string) (int, string) { return 403, "" }, "Sent nothing, dropped 50 records, 70 records still queued: HTTP 403 Forbidden\n"},
	} {
		t.Run(name, func(t *testing.T) {
			s, server := telemetrySandbox(t), newTelemetryServer(t, func(w http.ResponseWriter, _ *http.Request, body string) {
				status, text := tc.answer(body)
				w.WriteHeader(status)
				fmt.Fprint(w, text)
			})
			s.telemetryFill(120)
			s.telemetrySendTo(server)
			next := s.run("telemetry", "show", "--json")
			got := s.try("", "telemetry", "flush")
			if got.stdout != tc.says || got.status == 0 == strings.Contains(tc.says, "dropped") {
				t.Errorf("got %+v", got)
			}
			if first := server.requests()[0]; first+"\n" != next {
				t.Errorf("showed %s, and sent %s", next, first)
			}
		})
	}
}

func TestTelemetryQueueDropsTheOldestAndSkipsBadLines(t *testing.T) {
	s, server := telemetrySandbox(t), newTelemetryServer(t, nil)
	s.telemetryFill(499)
	s.write(telemetryQueue, s.read(telemetryQueue)+`{"record":{"anon_id":"torn`)
	s.telemetrySession("s1")
	s.telemetrySendTo(server)
	wantContains(t, s.run("telemetry", "flush"), "Sent 499 records, dropped 1 record")
	wantLacks(t, strings.Join(server.requests(), ""), `"timeUnixNano":"0"`)
}

func TestTelemetryKeepsHeadersToItself(t *testing.T) {
	const secret = "hunter2-token"
	s := telemetrySandbox(t)
	elsewhere := newTelemetryServer(t, func(_ http.ResponseWriter, r *http.Request, _ string) { wantLacks(t, fmt.Sprint(r.Header), secret) })
	server := newTelemetryServer(t, func(w http.ResponseWriter, r *http.Request, _ string) {
		switch r.URL.Path {
		case "/away/v1/logs":
			http.Redirect(w, r, elsewhere.URL, http.StatusTemporaryRedirect)
		case "/moved/v1/logs":
			http.Redirect(w, r, "/echo", http.StatusPermanentRedirect)
		default:
			http.Error(w, fmt.Sprintf(`{"message":"busy, %s"}`, r.Header.Get("X-Key")), http.StatusServiceUnavailable)
		}
	})
	s.telemetryFill(1)
	for path, says := range map[string]string{"/away": "HTTP 307", "/moved": "busy, …"} {
		s.write(consentOwner, fmt.Sprintf("telemetry:\n  endpoint: %s%s?key=%s\n  headers:\n    X-Key: Bearer %[3]s\n", server.URL, path, secret))
		said := fmt.Sprint(s.try("", "telemetry", "flush"), s.run("telemetry", "status"), s.run("telemetry", "status", "--json"), s.run("telemetry", "show"))
		wantContains(t, said, says, "1 record still queued")
		wantLacks(t, said+telemetryFilesIn(t, s.path(telemetryFolder)), secret)
	}
	if len(elsewhere.requests()) > 0 {
		t.Error("a redirect to another server was followed")
	}
	s.telemetrySendTo(elsewhere)
	wantContains(t, s.run("telemetry", "flush"), "Sent 1 record.")
}

func TestTelemetryRefusalIsNotUndoneByAFlush(t *testing.T) {
	for command, status := range map[string]int{"disable": 503, "reset": 200} {
		s := telemetrySandbox(t)
		server := newTelemetryServer(t, func(w http.ResponseWriter, _ *http.Request, _ string) {
			s.run("telemetry", command)
			w.WriteHeader(status)
		})
		s.telemetryFill(120)
		s.telemetrySendTo(server)
		s.try("", "telemetry", "flush")
		if s.telemetryWantNothingKept(); len(server.requests()) != 1 || s.consentStored() == "granted" {
			t.Errorf("%s: %d requests, and %q is stored", command, len(server.requests()), s.consentStored())
		}
	}
}

func TestTelemetryDebuggingPrintsInPlaceOfSending(t *testing.T) {
	s, server := telemetrySandbox(t), newTelemetryServer(t, nil)
	s.telemetrySendTo(server)
	s.env = append(s.env, "SO_TELEMETRY_DEBUG=1")
	s.hook("claude", "SessionStart", nil)
	ended := s.try(`{"hook_event_name":"SessionEnd","session_id":"s1"}`, "hook", "claude")
	flushed := s.try("", "telemetry", "flush")
	if s.telemetrySettle(); telemetryRecordsIn(ended.stderr) != 1 || ended.stdout != "" || flushed.stderr != ended.stderr || len(server.requests()) > 0 {
		t.Errorf("end: %+v\nflush: %+v\nsent: %s", ended, flushed, server.requests())
	}
	s.env = append(s.env, "SO_TELEMETRY_DEBUG=off")
	if flushed = s.try("", "telemetry", "flush"); flushed.stderr != "" || len(server.requests()) != 1 {
		t.Errorf("with debugging off: %+v\nsent: %s", flushed, server.requests())
	}
}
