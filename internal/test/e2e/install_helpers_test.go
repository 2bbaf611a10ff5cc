//go:build unix

package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/goccy/go-json"
	"github.com/google/go-cmp/cmp"
)

var (
	installAll   = []string{"install", "claude", "codex", "gemini", "cursor"}
	installFiles = map[string]string{
		"claude": "~/.claude/settings.json", "codex": "~/.codex/hooks.json",
		"gemini": "~/.gemini/settings.json", "cursor": "~/.cursor/hooks.json",
	}
)

type installedHook struct {
	Command string
	Timeout int
	Hooks   []installedHook
}

// installedHooks returns the one hook on each event of a file that has no others.
func installedHooks(t *testing.T, text string) map[string]installedHook {
	t.Helper()
	var file struct{ Hooks map[string][]installedHook }
	must(t, json.Unmarshal([]byte(text), &file))
	hooks := map[string]installedHook{}
	for event, list := range file.Hooks {
		if len(list) == 1 && list[0].Hooks != nil {
			list = list[0].Hooks
		}
		if len(list) != 1 {
			t.Fatalf("%s has %d hooks", event, len(list))
		}
		hooks[event] = list[0]
	}
	if len(hooks) == 0 {
		t.Fatalf("no hooks in:\n%s", text)
	}
	return hooks
}

// installSnapshot returns the mode and content of all under a folder, backups aside.
func installSnapshot(t *testing.T, root string) map[string]string {
	t.Helper()
	all := map[string]string{}
	must(t, filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err != nil || strings.Contains(info.Name(), ".bak-") {
			return err
		}
		var content []byte
		if info.Mode().IsRegular() {
			content, err = os.ReadFile(path)
		}
		all[path] = fmt.Sprint(info.Mode(), " ", string(content))
		return err
	}))
	return all
}

func installWantSame(t *testing.T, root string, before map[string]string) {
	t.Helper()
	if diff := cmp.Diff(before, installSnapshot(t, root)); diff != "" {
		t.Error(diff)
	}
}

// installProgramAt puts a link to the program at a path.
func installProgramAt(s *sandbox, name string) string {
	s.t.Helper()
	program, err := exec.LookPath("session-orchestrator")
	must(s.t, err)
	must(s.t, os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	must(s.t, os.Symlink(program, s.path(name)))
	return s.path(name)
}

// installFire runs a hook's command as a host does, and wants it to succeed quietly.
func installFire(s *sandbox, command, event string) reply {
	s.t.Helper()
	payload, err := json.Marshal(fields{"hook_event_name": event, "session_id": "s1", "source": "startup", "cwd": s.dir})
	must(s.t, err)
	var stderr strings.Builder
	cmd := s.command("/bin/sh", "-c", command)
	cmd.Stdin, cmd.Stderr = strings.NewReader(string(payload)), &stderr
	stdout, err := cmd.Output()
	if err != nil || stderr.Len() > 0 {
		s.t.Fatalf("%s: %v\n%s", command, err, &stderr)
	}
	got, err := decodeReply(string(stdout))
	must(s.t, err)
	return got
}
