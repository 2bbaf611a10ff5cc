package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

func memoryRead(path string) fields {
	return fields{"tool_name": "Read", "tool_input": fields{"file_path": path}}
}

// wantRecalled checks the ids in a reply, and that it decides nothing about the event.
func wantRecalled(t *testing.T, got reply, want ...string) {
	t.Helper()
	var ids []string
	for _, match := range regexp.MustCompile(`(?m)^- \[(.*?)\]`).FindAllStringSubmatch(got.Model, -1) {
		ids = append(ids, match[1])
	}
	if !slices.Equal(ids, want) || len(want) == 0 && got.Raw != "" {
		t.Errorf("recalled %q, want %q\n%s", ids, want, got.Raw)
	}
	wantLacks(t, got.Raw, "ecision")
}

func TestRecallOnAPrompt(t *testing.T) {
	t.Parallel()
	ledger := memoryLine("top", `"confidence":1,"insight":"The webhook retries until it is told to stop."`) +
		memoryLine("gone", `"insight":"Webhook retries.","expires_at":"2026-01-01"`)
	ledger += memoryMany(4, "A webhook is retried.")
	s := memorySandbox(t, map[string]string{memoryLedger: ledger, "CLAUDE.md": "## Session Config\nlearnings-surface-top-n: 1"})
	ask := func(prompt string) reply { return s.hook("claude", "UserPromptSubmit", fields{"prompt": prompt}) }
	const strong = "why is the webhook retrying?"

	wantContains(t, s.hook("claude", "SessionStart", nil).Model, "[top]")
	wantRecalled(t, ask("rename the webhook"))
	wantRecalled(t, ask(strong), "note-0", "note-1", "note-2")
	wantRecalled(t, ask(strong), "note-3")
	wantRecalled(t, ask(strong))
	s.hook("claude", "SessionStart", fields{"source": "compact"})
	wantRecalled(t, ask(strong), "note-0", "note-1", "note-2")
	s.write("CLAUDE.md", "## Session Config\npersistence: false")
	wantRecalled(t, ask(strong))
}

func TestRecallOnAFile(t *testing.T) {
	t.Parallel()
	ledger := memoryLine("listed", `"file_paths":["./src/db.go:12"]`) + memoryLine("anchored", `"anchors":[{"path":"src/db.go"}]`) +
		memoryLine("src/db.go", `"type":"fragile-file"`) + memoryLine("folder", `"files":["src/"]`) +
		memoryLine("other", `"file_paths":["db.go"]`) + memoryLine("gone", `"file_paths":["src/db.go"],"expires_at":"2026-01-01"`)
	tool := func(name, key, value string) fields {
		return fields{"tool_name": name, "tool_input": fields{key: value}}
	}
	for _, c := range []struct {
		host, event string
		call        fields
	}{
		{"claude", "PreToolUse", memoryRead("src/db.go")},
		{"claude", "PreToolUse", tool("Edit", "file_path", "src/db.go")},
		{"claude", "PreToolUse", tool("Bash", "command", "cd src && sed -n 1,9p db.go")},
		{"codex", "PreToolUse", tool("apply_patch", "command", "*** Begin Patch\n*** Update File: src/db.go\n*** End Patch")},
		{"gemini", "AfterTool", tool("read_file", "file_path", "src/db.go")},
	} {
		t.Run(fmt.Sprint(c.host, " ", c.call["tool_name"]), func(t *testing.T) {
			t.Parallel()
			s := memorySandbox(t, map[string]string{memoryLedger: ledger, "src/db.go": ""})
			s.hook(c.host, "SessionStart", nil)
			wantRecalled(t, s.hook(c.host, c.event, memoryRead("README.md")))
			if c.host == "gemini" { // which takes no context here, so nothing must be spent
				wantRecalled(t, s.hook(c.host, "BeforeTool", c.call))
			}
			wantRecalled(t, s.hook(c.host, c.event, c.call), "listed", "anchored", "src/db.go", "folder")
			wantRecalled(t, s.hook(c.host, c.event, c.call))
		})
	}
}

func TestRecallOnAFileIsOnceForEachContext(t *testing.T) {
	t.Parallel()
	s := memorySandbox(t, nil)
	s.write(memoryLedger, memoryLine("apple", fmt.Sprintf(`"file_paths":[%q]`, s.path("a.go"))))
	s.hook("claude", "SessionStart", nil)
	var calls sync.WaitGroup
	replies := make([]string, 6)
	for i := range replies {
		calls.Go(func() { replies[i] = s.hook("claude", "PreToolUse", memoryRead(s.path("a.go"))).Model })
	}
	if calls.Wait(); strings.Count(strings.Join(replies, ""), "[apple]") != 1 {
		t.Errorf("want it once: %q", replies)
	}
	bySubagent := memoryRead("a.go")
	bySubagent["agent_id"] = "scout"
	wantRecalled(t, s.hook("claude", "PreToolUse", bySubagent), "apple")

	s.write(memoryLedger, s.read(memoryLedger)+memoryLine("pear", `"file_paths":["a.go"]`))
	s.write("CLAUDE.md", "## Session Config\npersistence: false")
	wantRecalled(t, s.hook("claude", "PreToolUse", memoryRead("a.go")))
	s.write("CLAUDE.md", "")
	wantRecalled(t, s.hook("claude", "PreToolUse", memoryRead("a.go")), "pear")
}

func TestRecallOnACrowdedFile(t *testing.T) {
	t.Parallel()
	ledger := strings.ReplaceAll(memoryMany(300, strings.Repeat("Mind this. ", 90)), `"type"`, `"file_paths":["a.go"],"type"`)
	s := memorySandbox(t, map[string]string{memoryLedger: ledger})
	s.hook("claude", "SessionStart", nil)
	got := s.hook("claude", "PreToolUse", memoryRead("a.go"))
	wantRecalled(t, got, "note-0", "note-1", "note-2", "note-3", "note-4")
	wantContains(t, got.Model, "295 more learnings about them left out")
	wantRecalled(t, s.hook("claude", "PostToolUse", memoryRead("a.go")))
}

func TestInALargeProjectAGoneNameIsSearchedForAfterTheTurn(t *testing.T) {
	t.Parallel()
	s := memorySandbox(t, map[string]string{"pump/valve.go": "func openValve() {}\n"})
	s.learn("valve", "--insight", "openValve sticks.")
	s.write(".git/index", strings.Repeat("x", 600<<10)) // its size is how a large project is told
	s.write("pump/valve.go", "")
	wantContains(t, s.hook("claude", "SessionStart", nil).Model, "[unknown]", "openValve has moved or is gone")
	s.hook("claude", "Stop", nil)
	wantContains(t, s.hook("claude", "SessionStart", fields{"session_id": "next"}).Model, "[stale: missing]", "openValve is gone")
}
