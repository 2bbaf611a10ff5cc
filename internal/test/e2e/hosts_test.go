package e2e

import (
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
)

const centsInsight = "Amounts are whole cents."

func withOneLearning(t *testing.T) *sandbox {
	s := newSandbox(t)
	s.run("memory", "add", "--subject", "money", "--insight", centsInsight)
	return s
}

func TestEveryHostStartsAndOnlySomeAsk(t *testing.T) {
	for _, h := range all.Hosts {
		s := withOneLearning(t)
		s.env = append(s.env, "COPILOT_LOADER_PID=1", "QWEN_CODE_MESSAGING_SOCKET=x")
		start := s.hook(h.Name, h.Events[0].Name, fields{"ctx": fields{"mode": "tui"}})
		wantContains(t, start.Model, centsInsight)
		wantLacks(t, strings.ToLower(start.Raw), "telemetry 1", "one question")
		if shown := strings.Contains(start.Person, "money"); shown != (h.Banner != "" && !h.ShowsAtStop) {
			t.Errorf("%s shows %q", h.Name, start.Person)
		}
	}
}

func TestQwenShowsAtTheStopWhatItWouldDrop(t *testing.T) {
	s := withOneLearning(t)
	wantLacks(t, s.hook("qwen", "SessionStart", nil).Raw, "systemMessage")
	s.hook("qwen", "UserPromptSubmit", fields{"prompt": "hello", "submitted_prompt": "hello"})
	wantContains(t, s.hook("qwen", "Stop", nil).Person, "Loaded from memory", "money")
	if again := s.hook("qwen", "Stop", nil); again.Raw != "" {
		t.Errorf("the next stop says %s", again.Raw)
	}

	// A headless run reports no end, and was not cut off for that.
	s.hook("qwen", "SessionStart", fields{"session_id": "cut-off"})
	s.hook("qwen", "UserPromptSubmit", fields{"session_id": "cut-off", "prompt": "hello"})
	s.env = append(s.env, "SO_NOW="+time.Now().Add(48*time.Hour).Format(time.RFC3339))
	s.hook("qwen", "SessionStart", fields{"session_id": "next"})
	wantContains(t, s.run("memory", "stats", "--json"), `"sessions":2,"abandoned":1`)
}

func TestCopilotRunsTwoOfOurHooksAndGetsOneStart(t *testing.T) {
	s := withOneLearning(t)
	s.env = append(s.env, "COPILOT_CLI=1")
	start := fields{"timestamp": "2026-01-31T09:00:00Z", "source": "new", "initial_prompt": "hello"}
	first := s.hook("claude", "SessionStart", start)
	wantContains(t, first.Raw, `"type":"progress"`, `{"additionalContext":`)
	s.hook("copilot", "UserPromptSubmit", fields{"prompt": "hello"}) // which races with them
	if second := s.hook("copilot", "SessionStart", start); second.Raw != "" {
		t.Errorf("the second says %s", second.Raw)
	}
	wantContains(t, s.run("status", "get", "copilot"), `"working"`)

	if compacting := s.hook("copilot", "PreCompact", nil); compacting.Model != "" {
		t.Errorf("an event that takes no context got %s", compacting.Raw)
	}
	wantContains(t, s.hook("copilot", "UserPromptSubmit", fields{"prompt": "go on"}).Model, centsInsight)
	wantLacks(t, s.hook("copilot", "UserPromptSubmit", fields{"prompt": "go on"}).Model, centsInsight)
}

func TestCopilotsFirstTurnIsCutShortBeforeItHadATranscript(t *testing.T) {
	s := newSandbox(t)
	s.hook("copilot", "SessionStart", fields{"source": "new", "initial_prompt": "hello"})
	s.hook("copilot", "UserPromptSubmit", fields{"prompt": "hello"})
	wantContains(t, s.run("status", "get", "copilot"), `"working"`)

	s.write("~/.copilot/session-state/s1/events.jsonl", `{"type":"user.message"}`+"\n"+`{"type":"abort"}`+"\n")
	wantContains(t, s.run("status", "get", "copilot"), `"idle"`)
}

func TestCopilotHandsOverWhenItsTranscriptIsElsewhere(t *testing.T) {
	s := newSandbox(t)
	s.hook("copilot", "UserPromptSubmit", fields{"prompt": "Rename the tax table"})
	s.hook("copilot", "SessionEnd", nil)
	wantContains(t, s.hook("claude", "SessionStart", fields{"session_id": "next"}).Model, "Request: Rename the tax table")
}

func TestCopilotsHookApprovesOnlyOurToolsAndOnlyIfWanted(t *testing.T) {
	s := newSandbox(t)
	allows := func(tool string) bool {
		return strings.Contains(s.hook("copilot", "PreToolUse", fields{"tool_name": tool}).Raw, `"allow"`)
	}
	s.run("install", "copilot")
	if !allows("session-orchestrator-remember") || allows("session-orchestrator-other-remember") || allows("Bash") {
		t.Error("it does not approve exactly ours")
	}
	if s.run("install", "copilot", "--no-mcp"); allows("session-orchestrator-remember") {
		t.Error("it approves what was declined")
	}
}

func TestOpenCodeHandsOverFromItsEvents(t *testing.T) {
	s := newSandbox(t)
	s.hook("opencode", "session.created", nil)
	s.hook("opencode", "chat.message", fields{"output": fields{"parts": []fields{{"type": "text", "text": "Make the refund tests pass again"}}}})
	s.hook("opencode", "tool.execute.after", fields{"input": fields{"tool": "apply_patch", "args": fields{"patchText": "*** Begin Patch\n*** Update File: refund.go\n"}}})
	s.hook("opencode", "session.idle", fields{"last": fields{"error": fields{"name": "APIError", "data": fields{"statusCode": 429}}}})
	wantContains(t, s.run("status"), "error", "rate_limit")
	wantContains(t, s.hook("claude", "SessionStart", fields{"session_id": "next"}).Model, "in OpenCode", "Make the refund tests pass again", "refund.go", "limit")
	s.hook("opencode", "session.deleted", nil)
	wantLacks(t, s.hook("claude", "SessionStart", fields{"session_id": "later"}).Model, "refund tests")
}

func TestOpenCodesDatabaseHandsOverASessionFromBeforeUs(t *testing.T) {
	s := newSandbox(t)
	database, err := os.ReadFile("../../host/all/testdata/transcripts/opencode/headless.db")
	must(t, err)
	// A folder of the same length keeps the rows whole.
	const captured = "/home/user/project"
	folder, err := os.MkdirTemp("/tmp", "") //nolint:usetesting // the test's own is too long
	if err != nil || len(folder) >= len(captured) || runtime.GOOS != "linux" {
		t.Skip("there is no short folder: ", err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	s.dir = folder + "/" + strings.Repeat("p", len(captured)-len(folder)-1)
	s.write(s.dir+"/.git/HEAD", "ref: refs/heads/main\n")
	s.write("~/.local/share/opencode/opencode.db", strings.ReplaceAll(string(database), captured, s.dir))
	s.env = append(s.env, "SO_NOW=2026-12-30T00:00:00Z")
	wantContains(t, s.hook("claude", "SessionStart", nil).Model, "in OpenCode", "Request: Run the tests", "Last answer: Add a test target.", "past show ses_")
}
