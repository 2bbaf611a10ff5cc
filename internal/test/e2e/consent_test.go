package e2e

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/goccy/go-json"
)

const (
	consentFile  = "~/.config/session-orchestrator/telemetry.json"
	consentOwner = "~/.config/session-orchestrator/owner.yaml"
	consentTitle = "anonymous usage record"
)

// consentSandbox has a person at every host that can show one.
func consentSandbox(t testing.TB) *sandbox {
	s := newSandbox(t)
	s.env = append(s.env, "CLAUDE_CODE_SESSION_ATTENDED=1", "CLAUDE_CODE_ENTRYPOINT=cli")
	s.write("~/transcript.jsonl", `{"type":"session_meta","payload":{"originator":"codex-tui","source":"cli"}}`+"\n")
	return s
}

func (s *sandbox) consentStart(host, id string) reply {
	s.t.Helper()
	more := fields{"session_id": id, "source": "startup", "is_background_agent": false}
	if host == "codex" {
		more["transcript_path"] = s.path("~/transcript.jsonl")
	}
	return s.hook(host, "SessionStart", more)
}

func (s *sandbox) consentAsked(host, id string) bool {
	s.t.Helper()
	return strings.Contains(s.consentStart(host, id).Raw, consentTitle)
}

func (s *sandbox) consentStored() string {
	s.t.Helper()
	var file struct{ Consent string }
	if text := s.read(consentFile); text != "" {
		must(s.t, json.Unmarshal([]byte(text), &file))
	}
	return file.Consent
}

// consentDialog is the tool input that a start gave the model, and the question's text.
func consentDialog(t *testing.T, started reply) (input, question string) {
	t.Helper()
	at := strings.Index(started.Model, `{"questions"`)
	if at < 0 {
		t.Fatalf("no dialog in:\n%s", started.Model)
	}
	input, _, _ = strings.Cut(started.Model[at:], "\n")
	var dialog struct{ Questions []struct{ Question string } }
	must(t, json.Unmarshal([]byte(input), &dialog))
	return input, dialog.Questions[0].Question
}

func (s *sandbox) consentOpenDialog(input string) {
	s.t.Helper()
	s.hook("claude", "PermissionRequest", fields{"tool_name": "AskUserQuestion", "tool_input": json.RawMessage(input)})
}

func TestConsentDialogInClaudeCode(t *testing.T) {
	const opened = `,"annotations":{}`
	swap := strings.NewReplacer(`"label":"No"`, `"label":"Yes, enable"`, `"label":"Yes, enable"`, `"label":"No"`)
	for _, tc := range []struct {
		name, chosen, tail string
		unopened           bool
		alter              *strings.Replacer
		want, says         string
	}{
		{name: "yes", chosen: "Yes, enable", tail: opened, want: "granted", says: "Telemetry: enabled."},
		{name: "no", chosen: "No", tail: opened, want: "denied", says: "Telemetry: disabled."},
		{name: "free text", chosen: "yes", tail: opened, says: "no answer was saved"},
		{name: "timed out", chosen: "Yes, enable", tail: opened + `,"afkTimeoutMs":60000`, says: "no answer was saved"},
		{name: "a hook closed it", chosen: "Yes, enable", says: "no answer was saved"},
		{name: "never opened", chosen: "Yes, enable", tail: opened, unopened: true},
		{name: "a no, with the opening missed", chosen: "No", tail: opened, unopened: true, want: "denied", says: "Telemetry: disabled."},
		{name: "another hook's no", chosen: "No", unopened: true},
		{name: "reworded", chosen: "Yes, enable", tail: opened, alter: strings.NewReplacer("Never collected", "Recommended"), says: "no answer was saved"},
		{name: "yes preselected", chosen: "Yes, enable", tail: opened, alter: swap, says: "no answer was saved"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s := consentSandbox(t)
			input, question := consentDialog(t, s.consentStart("claude", "s1"))
			wantContains(t, input, `"options":[{"label":"No"`, "stay on this machine", "telemetry enable|disable")
			if tc.alter != nil {
				input, question = tc.alter.Replace(input), tc.alter.Replace(question)
			}
			if !tc.unopened {
				s.consentOpenDialog(input)
			}
			result := fmt.Sprintf(`%s,"answers":{%q:%q}%s}`, strings.TrimSuffix(input, "}"), question, tc.chosen, tc.tail)
			got := s.hook("claude", "PostToolUse", fields{"tool_name": "AskUserQuestion", "tool_response": json.RawMessage(result)})
			if stored := s.consentStored(); stored != tc.want || !strings.Contains(got.Person, tc.says) || strings.Contains(got.Person, "\n") {
				t.Errorf("stored %q and said %q", stored, got.Person)
			}
			s.env = append(s.env, "SO_NOW=2100-01-01")
			if again := s.consentAsked("claude", "s2"); again != (tc.unopened && tc.want == "") {
				t.Errorf("asked again on a later day: %v", again)
			}
		})
	}
}

func TestConsentThatTheModelNeverPutIsTriedOnThreeDays(t *testing.T) {
	s := consentSandbox(t)
	for _, start := range []struct {
		at   string
		want bool
	}{
		{"2026-03-01T23:50:00Z", true}, {"2026-03-02T00:10:00Z", false}, {"2026-03-02T09:00:00Z", true},
		{"2026-03-02T18:00:00Z", false}, {"2026-03-09T09:00:00Z", true}, {"2026-04-01T09:00:00Z", false},
	} {
		s.env = append(s.env, "SO_NOW="+start.at)
		if got := s.consentAsked("claude", start.at); got != start.want {
			t.Errorf("at %s: asked %v", start.at, got)
		}
	}
}

func TestConsentIsTyped(t *testing.T) {
	for prompt, want := range map[string]string{
		"telemetry 1": "granted", "telemetry yes\n": "granted", "telemetry ja": "granted",
		"telemetry 2": "denied", "Telemetry No": "denied", "telemetry nein": "denied",
		"1": "", "yes": "", "telemetry 3": "", "telemetry yes please": "", "say telemetry 1": "",
	} {
		s := consentSandbox(t)
		wantContains(t, s.consentStart("codex", "s1").Person, "1. Yes, enable\n  2. No", "Never collected")
		got := s.hook("codex", "UserPromptSubmit", fields{"prompt": prompt})
		if stored := s.consentStored(); stored != want || strings.Contains(got.Raw, `"decision":"block"`) != (want != "") {
			t.Errorf("%q: stored %q and replied %s", prompt, stored, got.Raw)
		}
	}
}

func TestConsentCountsOnlyFromAPersonAfterTheQuestion(t *testing.T) {
	s := consentSandbox(t)
	send := func(more fields, want string) {
		t.Helper()
		if s.hook("codex", "UserPromptSubmit", more); s.consentStored() != want {
			t.Fatalf("%v: stored %q", more, s.consentStored())
		}
	}
	send(fields{"prompt": "telemetry 1"}, "")
	s.consentStart("codex", "s1")
	send(fields{"prompt": "telemetry 1", "session_id": "a script"}, "")
	send(fields{"prompt": "telemetry 1", "agent_id": "a subagent"}, "")
	send(fields{"prompt": "telemetry 1"}, "granted")
	send(fields{"prompt": "telemetry 2"}, "denied")
	send(fields{"prompt": "telemetry 1"}, "denied")
}

func TestConsentMayBeTypedInALaterSession(t *testing.T) {
	s := consentSandbox(t)
	s.consentStart("codex", "s1")
	s.hook("codex", "SessionStart", fields{"session_id": "script", "source": "startup"})
	s.consentStart("codex", "person")
	for _, step := range []struct{ session, want string }{{"script", ""}, {"person", "granted"}} {
		s.hook("codex", "UserPromptSubmit", fields{"session_id": step.session, "prompt": "telemetry yes"})
		if stored := s.consentStored(); stored != step.want {
			t.Errorf("from the %s: stored %q", step.session, stored)
		}
	}
}

func TestConsentInCursor(t *testing.T) {
	s := consentSandbox(t)
	wantLacks(t, s.hook("cursor", "sessionStart", fields{"session_id": "s0", "is_background_agent": true}).Raw, consentTitle)
	wantContains(t, s.consentStart("cursor", "s1").Model, "word for word", "1. Yes, enable\n  2. No")
	wantContains(t, s.hook("cursor", "beforeSubmitPrompt", fields{"prompt": "telemetry 2"}).Raw, `"continue":false`, "Telemetry: disabled.")
	if stored := s.consentStored(); stored != "denied" {
		t.Errorf("stored %q", stored)
	}
}

func TestConsentIsNotAsked(t *testing.T) {
	for name, tc := range map[string]struct{ host, variable, file, content string }{
		"in CI":           {host: "claude", variable: "CI=true"},
		"under Jenkins":   {host: "codex", variable: "JENKINS_URL=x"},
		"headless":        {host: "claude", variable: "CLAUDE_CODE_SESSION_ATTENDED=0"},
		"under exec":      {host: "codex", file: "~/transcript.jsonl", content: `{"payload":{"originator":"codex_exec","source":"exec"}}`},
		"in Gemini CLI":   {host: "gemini"},
		"opted out":       {host: "claude", variable: "DO_NOT_TRACK=yes"},
		"in a fleet":      {host: "codex", file: consentOwner, content: "telemetry: {enabled: true}"},
		"not persisting":  {host: "claude", file: "CLAUDE.md", content: "## Session Config\npersistence: false\n"},
		"with no HOME":    {host: "claude", variable: "HOME="},
		"when unsaveable": {host: "codex", file: consentFile + ".lock/in the way"},
	} {
		t.Run(name, func(t *testing.T) {
			s := consentSandbox(t)
			if tc.variable != "" {
				s.env = append(s.env, tc.variable, "USERPROFILE=")
			}
			if tc.file != "" {
				s.write(tc.file, tc.content)
			}
			if s.consentAsked(tc.host, "s1") || s.read(consentFile) != "" {
				t.Errorf("asked, or saved %q", s.read(consentFile))
			}
		})
	}
}

func TestConsentIsAskedOnceBySessionsThatStartTogether(t *testing.T) {
	s := consentSandbox(t)
	var asked atomic.Int32
	var starts sync.WaitGroup
	for i := range 9 {
		starts.Go(func() {
			if s.consentAsked([]string{"claude", "codex", "cursor"}[i%3], fmt.Sprint(i)) {
				asked.Add(1)
			}
		})
	}
	if starts.Wait(); asked.Load() != 1 || s.consentStored() != "" {
		t.Errorf("asked %d times, and stored %q", asked.Load(), s.consentStored())
	}
	if info, err := os.Stat(s.path(consentFile)); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("%v, %v", info, err)
	}
}

func TestConsentDeclinedIsNeverAskedAgain(t *testing.T) {
	s := consentSandbox(t)
	s.run("telemetry", "disable")
	// As another version would have left it.
	s.write(consentFile, strings.Replace(s.read(consentFile), `"schema_version": 1`, `"schema_version": 2, "plugin_version": "9.0.0"`, 1))
	for i := range 20 {
		s.dir = s.path(fmt.Sprint("~/repo", i%3))
		must(t, os.MkdirAll(s.dir, 0o755))
		s.git("init", "-q")
		s.env = append(s.env, fmt.Sprintf("SO_NOW=2027-01-%02d", i+1))
		host := []string{"claude", "codex", "gemini", "cursor"}[i%4]
		wantLacks(t, s.consentStart(host, fmt.Sprint(i)).Raw, consentTitle, "Telemetry")
		s.hook(host, "SessionEnd", fields{"session_id": fmt.Sprint(i)})
		wantLacks(t, telemetryFilesIn(t, s.dir), "denied")
	}
}

func TestConsentSaysWhatIsTrueOfThisMachine(t *testing.T) {
	const covers = "also covers the Node plugin"
	for name, tc := range map[string]struct{ variable, file, content, want, lacks string }{
		"by default":     {want: "stay on this machine", lacks: "Node"},
		"German locale":  {variable: "LANG=de_AT.UTF-8", want: "Telemetrie: Darf"},
		"German owner":   {file: consentOwner, content: "owner:\n  language: de\n", want: "1. Ja, aktivieren\n  2. Nein"},
		"owner first":    {variable: "LC_ALL=de_DE", file: consentOwner, content: "owner: {language: fr}", want: "Telemetry: May"},
		"endpoint":       {variable: "SO_TELEMETRY_ENDPOINT=http://me:secret@127.0.0.1:4318", want: "sent to 127.0.0.1:4318,", lacks: "secret"},
		"plugin's files": {file: "~/.codex/plugins/cache/m/session-orchestrator/5.3.0/package.json", content: "{}", want: covers},
		"plugin listed":  {file: "~/.claude/plugins/installed_plugins.json", content: `{"plugins":{"session-orchestrator@other":[]}}`, want: covers},
		"our own listed": {file: "~/.claude/plugins/installed_plugins.json", content: `{"plugins":{"session-orchestrator@session-orchestrator":[]}}`, lacks: "Node"},
	} {
		t.Run(name, func(t *testing.T) {
			s := consentSandbox(t)
			if tc.variable != "" {
				s.env = append(s.env, tc.variable)
			}
			if tc.file != "" {
				s.write(tc.file, tc.content)
			}
			shown := s.consentStart("codex", "s1").Person
			if wantContains(t, shown, tc.want, "telemetry 1"); tc.lacks != "" {
				wantLacks(t, shown, tc.lacks)
			}
			if enabled := s.run("telemetry", "enable"); strings.Contains(enabled, covers) != (tc.want == covers) {
				t.Errorf("enable said: %s", enabled)
			}
		})
	}
}
