package e2e

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/goccy/go-json"
	"pgregory.net/rapid"
)

// TestTelemetryLetsNoMarkerThrough puts a marker in every path, name and text that a session reads.
func TestTelemetryLetsNoMarkerThrough(t *testing.T) {
	for seed := range 6 { // whole sessions are slow, so rapid draws and does not drive
		marker := "zq" + rapid.StringMatching(`[a-z][a-z0-9äß_-]{5,20}`).Example(seed)
		host := []string{"claude", "codex", "gemini", "cursor"}[seed%4]
		s, server := newSandbox(t), newTelemetryServer(t, nil)
		s.telemetryMarkEverything(marker, server.URL)
		payload := fields{"tool_name": "Skill", "tool_input": fields{"skill": marker, "name": marker, "file_path": marker + ".go"}}
		for key := range strings.FieldsSeq("session_id source model permission_mode prompt reason user_email transcript_path turn_id tool_response") {
			payload[key] = marker
		}
		payload["prompt"] = "/" + marker + " $session-orchestrator:" + marker + " $recall"
		prompt := map[bool]string{true: "BeforeAgent", false: "UserPromptSubmit"}[host == "gemini"]
		for _, event := range []string{"SessionStart", prompt, "PreToolUse", "PostToolUse", "BeforeTool", "Stop", "SessionEnd"} {
			s.hook(host, event, payload)
		}
		s.telemetrySettle()
		sent := strings.Join(server.requests(), "")
		wantContains(t, sent, `"`+host+`"`, ":recall")
		wantLacks(t, sent+s.run("telemetry", "show", "--json"), "zq")
	}
}

func (s *sandbox) telemetryMarkEverything(marker, endpoint string) {
	s.dir = s.path(marker)
	mark := strings.NewReplacer("@", marker).Replace
	for name, content := range map[string]string{
		"@/CLAUDE.md":                             "# @\n## Session Config\n@: @\nlearning-expiry-days: @\n",
		"@/@.go":                                  "package @",
		"@/.claude/STATE.md":                      "## What Not To Retry\n- **@** (@, 2026-01-01)\n",
		"@/.orchestrator/steering/product.md":     "@",
		"@/.orchestrator/peers/USER.md":           "## @\n@",
		"@/.orchestrator/metrics/learnings.jsonl": `{"id":"@","type":"@","subject":"@","insight":"@","confidence":0.9,"file_paths":["@.go"]}` + "\n@",
		"@/.orchestrator/metrics/sessions.jsonl":  `{"session_id":"@","session_type":"@","branch":"@","platform":"@"}`,
		"~/.claude/settings.json":                 `{"model":"@"}`,
		consentFile:                               `{"consent":"granted","decided_at":"@","anon_id":"@","anon_id_created_at":"2999-01-01","@":"@"}`,
		consentOwner:                              "owner: {name: @, language: @}\ntelemetry: {endpoint: '" + endpoint + "', headers: {X-Name: @}}",
	} {
		s.write(mark(name), mark(content))
	}
	s.git("init", "-q", "-b", marker)
	s.git("remote", "add", "origin", marker)
	for name := range strings.FieldsSeq("USER HOSTNAME LANG AI_AGENT SO_PLATFORM CLAUDE_CODE_ENTRYPOINT OTEL_SERVICE_NAME") {
		s.env = append(s.env, name+"="+marker)
	}
	s.env = append(s.env, mark("OTEL_RESOURCE_ATTRIBUTES=@=@"), mark("XDG_STATE_HOME="+s.path("~/@")))
}

func TestTelemetrySendsOnlyWhatItsPageLists(t *testing.T) {
	page, err := os.ReadFile("../../../docs/reference/telemetry.md")
	must(t, err)
	_, listed, _ := strings.Cut(string(page), "## Every field")
	listed, _, _ = strings.Cut(listed, "\n## ")
	s, server := telemetrySandbox(t), newTelemetryServer(t, nil)
	s.telemetrySendTo(server)
	skills, err := os.ReadDir("../../../skills")
	must(t, err)
	s.hook("claude", "SessionStart", nil)
	var expected []string
	for _, skill := range skills {
		if skill.IsDir() {
			s.hook("claude", "UserPromptSubmit", fields{"prompt": "/" + skill.Name()})
			wantContains(t, listed, "`"+skill.Name()+"`")
			expected = append(expected, ":"+skill.Name()+`"`)
		}
	}
	s.hook("claude", "SessionEnd", nil)
	s.telemetrySettle()
	sent := strings.Join(server.requests(), "")

	const envelope = " resourceLogs resource attributes scopeLogs scope name logRecords severityNumber key value values" +
		" stringValue intValue boolValue arrayValue kvlistValue "
	for _, match := range regexp.MustCompile(`"key":"([^"]*)"|"([^"]*)":`).FindAllStringSubmatch(sent, -1) {
		if !strings.Contains(envelope, " "+match[2]+" ") && !strings.Contains(listed, "`"+match[1]+match[2]+"`") {
			t.Errorf("%s is sent, and docs/reference/telemetry.md does not list it", match[0])
		}
	}

	// A new phase or skill must join the allow-list, or no fleet would ever hear of it.
	var report struct{ Phases []struct{ Name string } }
	must(t, json.Unmarshal([]byte(s.run("start", "--json")), &report))
	for _, phase := range report.Phases {
		expected = append(expected, fmt.Sprintf(`"key":%q`, phase.Name))
	}
	wantContains(t, sent, expected...)
}
