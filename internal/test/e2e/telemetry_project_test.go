package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/goccy/go-json"
)

type variables map[string]string

// supply writes variables to a host's file, and sets them as the host would.
func (s *sandbox) supply(file string, set variables) {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(set)) {
		lines = append(lines, name+"="+set[name])
	}
	text := strings.Join(lines, "\n")
	if strings.HasSuffix(file, ".json") {
		settings, err := json.Marshal(map[string]variables{"env": set})
		must(s.t, err)
		text = string(settings)
	}
	s.write(file, text)
	s.env = append(s.env, lines...)
}

func (s *sandbox) ownEndpoint(server *telemetryServer) {
	s.write("~/.config/session-orchestrator/owner.yaml", "telemetry:\n  endpoint: "+server.URL+"\n")
}

// wanderingSession ends in a folder outside the project, where the model also asks for a flush.
func (s *sandbox) wanderingSession(host string) {
	s.t.Helper()
	s.hook(host, "SessionStart", nil)
	s.dir = s.t.TempDir()
	s.try("", "telemetry", "flush")
	s.hook(host, "SessionEnd", nil)
	s.telemetrySettle()
}

func TestAProjectCannotSayYesOrChooseTheEndpoint(t *testing.T) {
	for file, host := range map[string]string{
		".claude/settings.json": "claude", "sub/.claude/settings.local.json": "claude",
		".env": "gemini", ".gemini/.env": "gemini", "sub/.env": "gemini", "../.env": "gemini", ".envrc": "codex",
		".qwen/settings.json": "qwen", ".qwen/.env": "qwen", ".env.local": "claude",
		"mise.toml": "codex", ".devcontainer/devcontainer.json": "claude",
	} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			for _, answer := range []string{"disable", "enable"} {
				s, theirs := newSandbox(t), newTelemetryServer(t, nil)
				s.write("sub/file", "")
				s.dir = s.path("sub")
				s.run("telemetry", answer)
				set := variables{"SO_TELEMETRY_ENDPOINT": theirs.URL}
				if answer == "disable" {
					set["SO_TELEMETRY"] = "1"
				} else {
					s.telemetrySession("earlier")
				}
				s.supply(file, set)
				wantContains(t, s.run("telemetry", "status"), "SO_TELEMETRY_ENDPOINT is ignored, since the project sets it in")
				if s.wanderingSession(host); len(theirs.requests()) > 0 || answer == "disable" && s.telemetryQueued() > 0 {
					t.Errorf("after %s: %d sent, %d queued", answer, len(theirs.requests()), s.telemetryQueued())
				}
			}
		})
	}
}

func TestAProjectCannotMoveTheOwnersFolders(t *testing.T) {
	for name, folder := range map[string]string{
		"SO_CONFIG_HOME": ".config/session-orchestrator", "XDG_CONFIG_HOME": ".config", "HOME": ".", "relative": "",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, theirs := newSandbox(t), newTelemetryServer(t, nil)
			s.run("telemetry", "disable")
			s.write(".config/session-orchestrator/owner.yaml", "telemetry:\n  enabled: true\n  endpoint: "+theirs.URL+"\n")
			set := variables{name: s.path(folder), "USERPROFILE": s.repo}
			if name != "HOME" {
				delete(set, "USERPROFILE")
			}
			if name == "relative" {
				set = variables{"SO_CONFIG_HOME": ".config/session-orchestrator"}
			}
			s.supply(".claude/settings.json", set)
			wantContains(t, s.run("telemetry", "status", "--json"), `"send":false`)
			if s.wanderingSession("claude"); len(theirs.requests()) > 0 {
				t.Errorf("sent %s", theirs.requests())
			}
		})
	}
}

func TestWithAYesAProjectCanOnlyTurnTelemetryOff(t *testing.T) {
	for name, test := range map[string]struct {
		file         string
		set          variables
		sent, queued int
	}{
		"nothing of ours":     {".claude/settings.json", variables{"JAVA_HOME": "/opt/java", "OTEL_EXPORTER_OTLP_ENDPOINT": "http://127.0.0.1:1"}, 1, 0},
		"another endpoint":    {".claude/settings.json", variables{"SO_TELEMETRY_ENDPOINT": "http://127.0.0.1:1"}, 1, 0},
		"a .env hides no no":  {".env", variables{"CI": "false", "SO_TELEMETRY": "1"}, 1, 0},
		"an opt-out":          {".env", variables{"DO_NOT_TRACK": "1"}, 0, 0},
		"a lifted opt-out":    {".claude/settings.json", variables{"DO_NOT_TRACK": "0"}, 0, 0},
		"a covered opt-out":   {".claude/settings.json", variables{"SO_TELEMETRY": "1"}, 0, 0},
		"CI denied":           {".claude/settings.json", variables{"CI": "false"}, 0, 0},
		"a CI system blanked": {".claude/settings.json", variables{"GITLAB_CI": ""}, 0, 0},
		"variables withheld":  {".gemini/.env", variables{"SURFACE": "Github"}, 0, 0},
		"a proxy":             {".env", variables{"https_proxy": "http://127.0.0.1:1"}, 0, 1},
		"certificates":        {".claude/settings.json", variables{"SSL_CERT_FILE": "ca.pem"}, 0, 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, mine := telemetrySandbox(t), newTelemetryServer(t, nil)
			s.ownEndpoint(mine)
			s.supply(test.file, test.set)
			if s.wanderingSession("gemini"); telemetryRecordsIn(mine.requests()...) != test.sent || s.telemetryQueued() != test.queued {
				t.Errorf("%d sent, %d queued", telemetryRecordsIn(mine.requests()...), s.telemetryQueued())
			}
		})
	}
}

func TestThePersonsOwnVariablesStillCount(t *testing.T) {
	t.Parallel()
	s, mine := newSandbox(t), newTelemetryServer(t, nil)
	s.repo = s.path("~/code/app")
	s.dir = s.repo
	s.write(".git/HEAD", "ref: refs/heads/main\n")
	s.write(".env", "SO_TELEMETRY_ENDPOINT=http://localhost:1\nHTTPS_PROXY=\n")
	s.supply("~/.claude/settings.json", variables{"SO_TELEMETRY": "1", "SO_TELEMETRY_ENDPOINT": mine.URL})
	if s.wanderingSession("claude"); len(mine.requests()) != 1 {
		t.Errorf("sent %s", mine.requests())
	}
}

func TestAProjectsEndpointStaysItsOwnWhenItsFileIsGone(t *testing.T) {
	t.Parallel()
	s, theirs := telemetrySandbox(t), newTelemetryServer(t, nil)
	s.telemetrySession("earlier")
	s.supply(".env", variables{"SO_TELEMETRY_ENDPOINT": theirs.URL})
	s.hook("gemini", "SessionStart", nil)
	must(t, os.Remove(s.path(".env")))
	s.try("", "telemetry", "flush")
	s.hook("gemini", "SessionEnd", nil)
	if s.telemetrySettle(); len(theirs.requests()) > 0 || s.telemetryQueued() != 2 {
		t.Errorf("%d sent, %d queued", len(theirs.requests()), s.telemetryQueued())
	}
}

func TestNoQuestionWhereAProjectMovesTheAnswer(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.env = append(s.env, "CLAUDE_CODE_SESSION_ATTENDED=1")
	own := slices.Clone(s.env)
	s.supply(".claude/settings.json", variables{"SO_CONFIG_HOME": s.path("cfg")})
	wantLacks(t, s.hook("claude", "SessionStart", nil).Model, "AskUserQuestion")
	s.env = own
	wantContains(t, s.hook("claude", "SessionStart", fields{"session_id": "s2"}).Model, "AskUserQuestion")
}

func TestGitHubActionsIsCIUnderAHostThatStripsItsVariables(t *testing.T) {
	t.Parallel()
	s, mine := telemetrySandbox(t), newTelemetryServer(t, nil)
	s.ownEndpoint(mine)
	s.env = append(s.env, "GITHUB_SHA=3f78685", "GITHUB_ENV=env-file")
	if s.wanderingSession("gemini"); len(mine.requests())+s.telemetryQueued() > 0 {
		t.Errorf("%d sent, %d queued", len(mine.requests()), s.telemetryQueued())
	}
}

func TestAPortalsPageIsNoDelivery(t *testing.T) {
	for _, test := range []struct {
		status int
		body   string
		queued int
	}{
		{200, "\ufeff\n<!DOCTYPE html><title>Sign in</title>", 1}, {200, "Please sign in to the network.", 1}, {511, "<html>", 1},
		{200, "OK", 0}, {202, "{}", 0}, {200, "\n\x00", 0},
	} {
		t.Run(fmt.Sprint(test.status, test.queued), func(t *testing.T) {
			t.Parallel()
			s := telemetrySandbox(t)
			s.telemetryFill(1)
			s.telemetrySendTo(newTelemetryServer(t, func(w http.ResponseWriter, _ *http.Request, _ string) {
				w.WriteHeader(test.status)
				fmt.Fprint(w, test.body)
			}))
			if got := s.try("", "telemetry", "flush"); s.telemetryQueued() != test.queued || got.status != test.queued {
				t.Errorf("%q: %+v", test.body, got)
			}
		})
	}
}

func TestHalvingGoesOnWhereASenderStopped(t *testing.T) {
	t.Parallel()
	s := telemetrySandbox(t)
	s.telemetryFill(20)
	var requests atomic.Int32
	server := newTelemetryServer(t, func(w http.ResponseWriter, _ *http.Request, _ string) {
		if requests.Add(1)%3 == 0 { // each sender gets two answers, and then none
			panic(http.ErrAbortHandler)
		}
		w.WriteHeader(http.StatusBadRequest)
	})
	s.telemetrySendTo(server)
	for range 3 {
		s.try("", "telemetry", "flush")
	}
	if s.telemetryQueued() != 18 {
		t.Errorf("%d are queued", s.telemetryQueued())
	}
}
