//go:build windows

package e2e

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
)

// parseInPowerShell returns the program that a real PowerShell would run first for each line, or its parse error.
func parseInPowerShell(s *sandbox, lines []string) (programs []string) {
	s.t.Helper()
	list, err := json.Marshal(lines)
	must(s.t, err)
	s.write("lines.json", string(list))
	s.write("parse.ps1", `
		foreach ($line in Get-Content -Raw -Encoding utf8 lines.json | ConvertFrom-Json) {
			$errors = $null
			$tree = [Management.Automation.Language.Parser]::ParseInput($line, [ref]$null, [ref]$errors)
			$call = $tree.Find({ $args[0] -is [Management.Automation.Language.CommandAst] }, $true)
			$found = if ($errors) { "error: $($errors[0].Message)" } elseif ($call) { $call.GetCommandName() } else { 'no command' }
			[Convert]::ToBase64String([Text.Encoding]::UTF8.GetBytes("$found"))
		}`)
	pwsh := s.command("pwsh", "-NoProfile", "-NonInteractive", "-File", "parse.ps1")
	pwsh.Env = append(os.Environ(), "POWERSHELL_TELEMETRY_OPTOUT=1")
	output, err := pwsh.CombinedOutput()
	if err != nil {
		s.t.Fatalf("%v\n%s", err, output)
	}
	for word := range strings.FieldsSeq(string(output)) {
		program, err := base64.StdEncoding.DecodeString(word)
		must(s.t, err)
		programs = append(programs, filepath.FromSlash(string(program)))
	}
	if len(programs) != len(lines) {
		s.t.Fatalf("%d answers for %d lines:\n%s", len(programs), len(lines), output)
	}
	return programs
}

// shellLines returns the commands under a key, anywhere in a JSON value, that a host gives to a shell.
func shellLines(value store.Value, key string) (lines []string) {
	if value.IsObject() && value.Get(key).Text() != "" && value.Get("args") == "" {
		return []string{value.Get(key).Text()}
	}
	if value.IsArray() {
		for item := range value.Items() {
			lines = append(lines, shellLines(item, key)...)
		}
	}
	for _, member := range value.Members() {
		lines = append(lines, shellLines(member, key)...)
	}
	return lines
}

func TestPowerShellReadsEveryCommandThatWeWrite(t *testing.T) {
	for _, folder := range []string{"plain", "O'Neil’s Files (x86)", "O'Neil’s $x `é` & 100%; [a]"} {
		s := newSandbox(t)
		program := s.copyProgramTo("~/" + folder)
		s.run(append([]string{"install"}, all.Names()...)...)
		s.run("memory", "add", "--subject", "money", "--insight", "Amounts are whole cents.")
		var lines []string
		must(t, filepath.WalkDir(s.home, func(path string, _ os.DirEntry, err error) error {
			if filepath.Ext(path) == ".json" {
				root, _ := store.ParseValue([]byte(s.read(path)))
				lines = slices.Concat(lines, shellLines(root, "command"), shellLines(root, "powershell"))
			}
			return err
		}))
		for _, h := range all.Hosts {
			start := s.try(fmt.Sprintf(`{"hook_event_name":%q,"session_id":%q}`, h.Events[0].Name, h.Name), "hook", h.Name).stdout
			call, err := store.Marshal(h.ModelCall(program, "windows") + " memory add ")
			must(t, err)
			said := regexp.MustCompile(regexp.QuoteMeta(string(call[1:len(call)-1])) + `(--\w+ '[^']*' ?)*`).FindString(start)
			if said == "" {
				t.Fatalf("%s's model is not told %s:\n%s", h.Name, call, start)
			}
			lines = append(lines, store.Value(`"`+said+`"`).Text())
		}
		lines = slices.Compact(lines)
		if len(lines) <= len(all.Hosts) {
			t.Fatalf("no hook was found: %q", lines)
		}
		for i, got := range parseInPowerShell(s, lines) {
			if !strings.EqualFold(got, program) {
				t.Errorf("PowerShell reads\n  %s\nas %s", lines[i], got)
			}
		}
	}
}

func TestPowerShellReadsThePluginsCommands(t *testing.T) {
	hooks, err := store.ReadFile("../../../.codex-plugin/hooks.json", store.MaxConfig)
	must(t, err)
	lines := append(shellLines(store.Value(hooks), "commandWindows"), `'C:\a b\x.exe' hook claude`)
	got := parseInPowerShell(newSandbox(t), lines)
	if len(got) < 2 || slices.IndexFunc(got, func(said string) bool { return strings.HasPrefix(said, "error") }) != len(got)-1 {
		t.Errorf("want an error for the last alone, which has a POSIX shell's quotes: %q", got)
	}
}

func TestClaudeCodesHooksNeedNoShellOnWindows(t *testing.T) {
	s := newSandbox(t)
	program := s.copyProgramTo("~/a b")
	const released = `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"'C:\\old\\session-orchestrator.exe' hook claude"}]}]}}`
	s.write("~/.claude/settings.json", released)
	s.run("install", "claude")
	for event, groups := range store.Value(s.read("~/.claude/settings.json")).Get("hooks").Members() {
		entry := slices.Collect(slices.Collect(groups.Items())[0].Get("hooks").Items())[0]
		if !strings.EqualFold(entry.Get("command").Text(), program) || !slices.Equal(entry.Get("args").Texts(), []string{"hook", "claude"}) {
			t.Errorf("%s has %s", event, entry)
		}
	}
	wantContains(t, s.run("install", "claude"), "Nothing to change.")
	s.run("uninstall")
	wantLacks(t, s.read("~/.claude/settings.json"), "hook")
}

func TestFileIsRecalledInEveryWindowsSpelling(t *testing.T) {
	s := newSandbox(t)
	s.write("Src/Pay.go", "package pay\n\nconst Cents = 100\n")
	s.run("memory", "add", "--subject", "money", "--insight", "Amounts are whole cents.", "--anchor", "src/pay.GO:L3-L3")
	s.write("CLAUDE.md", "## Session Config\nlearnings-surface-top-n: 1\n")
	s.run("memory", "add", "--subject", "other", "--insight", "This one fills the start.", "--confidence", "1")
	repo := "/" + strings.ToLower(s.repo[:1]) + filepath.ToSlash(s.repo[2:])
	for i, input := range []fields{
		{"file_path": strings.ToUpper(s.path("Src/Pay.go"))}, {"file_path": repo + "/Src/Pay.go"},
		{"command": "cat " + repo + "/Src/Pay.go"}, {"command": "cd " + repo + "/src && cat pay.go"},
	} {
		session := fields{"session_id": fmt.Sprint(i), "cwd": repo, "tool_name": "Bash", "tool_input": input}
		wantLacks(t, s.hook("claude", "SessionStart", session).Model, "whole cents")
		wantContains(t, s.hook("claude", "PreToolUse", session).Model, "whole cents")
	}
}

func TestEditsLandWhileOthersRead(t *testing.T) {
	s := newSandbox(t)
	done := make(chan struct{})
	var readers sync.WaitGroup
	defer readers.Wait()
	defer close(done)
	readers.Go(func() {
		for {
			select {
			case <-done:
				return
			default:
				s.run("memory", "list")
			}
		}
	})
	for i := range 10 {
		subject := fmt.Sprint("subject-", i)
		id := s.run("memory", "add", "--subject", subject, "--insight", "Number "+subject+" is known.")
		s.run("memory", "forget", strings.TrimSpace(id))
	}
}
