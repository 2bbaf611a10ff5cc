//go:build linux

package e2e

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// usedProject is a sandbox in which every feature has stored something.
func usedProject(t *testing.T) *sandbox {
	t.Helper()
	s := newSandbox(t)
	s.write("limit.go", "package limit\n\nconst Retries = 3\n")
	s.write("guide.md", "# Guide\n\nA request is tried three times.\n")
	s.write("CLAUDE.md", "## Session Config\npersistence: true\n")
	s.write(".claude/STATE.md", "## Open Questions\n- [ ] Why three?\n")
	s.write(".orchestrator/steering/a.md", "Keep it small.\n")
	s.write(".orchestrator/peers/USER.md", "## Style\nTerse.\n")
	s.write(".github/workflows/ci.yml", "on: push\n")
	s.write("~/.config/session-orchestrator/owner.yaml", "owner: {language: en}\n")
	s.run("install", "claude")
	s.run("telemetry", "enable")
	s.run("memory", "add", "--subject", "three-tries", "--insight", "Retries stop at three.", "--anchor", "limit.go:L3-L3")
	s.run("claims", "init")
	s.run("claims", "record", "--doc", "guide.md", "--doc-quote", "A request is tried three times.", "--code-file", "limit.go", "--code-range", "L3:L3", "--enforce")
	s.wholeSession("earlier")
	return s
}

// wholeSession sends every kind of event, and returns all that the readers got.
func (s *sandbox) wholeSession(id string) (start reply, later string) {
	s.t.Helper()
	send := func(event string, more fields) reply {
		more["session_id"] = id
		return s.hook("claude", event, more)
	}
	start = send("SessionStart", fields{"source": "startup"})
	later = send("UserPromptSubmit", fields{"prompt": "why do retries stop at three tries?"}).Raw
	later += send("PreToolUse", fields{"tool_name": "Bash", "tool_input": fields{"command": "cat limit.go guide.md"}}).Raw
	later += send("PostToolUse", fields{"tool_name": "Edit", "tool_input": fields{"file_path": "limit.go"}}).Raw
	return start, later + send("Stop", fields{}).Raw + send("SessionEnd", fields{}).Raw
}

// under makes every later run of the program go through a line of shell first.
func (s *sandbox) under(setUp string) {
	s.t.Helper()
	program, err := exec.LookPath("session-orchestrator")
	must(s.t, err)
	s.wrapper = []string{"sh", "-c", setUp + `; exec "$0" "$@"`, program}
}

// obeyModes takes from root its right to write anywhere.
func (s *sandbox) obeyModes() {
	s.t.Helper()
	if os.Geteuid() == 0 {
		if _, err := exec.LookPath("setpriv"); err != nil {
			s.t.Skip("needs setpriv to give up root's right to write anywhere")
		}
		s.under(`set -- setpriv --bounding-set=-all --inh-caps=-all "$0" "$@"; exec "$@"`)
	}
}

// capMemory is 256 MB, unless the race detector needs its shadow memory.
func (s *sandbox) capMemory() {
	if !raceDetector() {
		s.under("ulimit -d 262144")
	}
}

// contents maps each regular file that holds anything, under the folders, to what it holds.
func (s *sandbox) contents(folders ...string) map[string]string {
	s.t.Helper()
	files := map[string]string{}
	for _, folder := range folders {
		must(s.t, filepath.WalkDir(s.path(folder), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && s.read(path) != "" {
				files[path] = s.read(path)
			}
			return err
		}))
	}
	return files
}

func readingCommands() [][]string {
	return [][]string{{"start"}, {"check"}, {"memory", "list"}, {"claims", "check"}, {"status"}, {"telemetry", "status"}}
}

func (s *sandbox) outputOf(commands [][]string) string {
	var said strings.Builder
	for _, args := range commands {
		got := s.try("", args...)
		said.WriteString(got.stdout + got.stderr)
	}
	return said.String()
}

func wantNoCrash(t *testing.T, output string) {
	t.Helper()
	wantLacks(t, output, "goroutine ", "stopped by a bug", "since it took over", "out of memory")
}

func TestEveryFileCanBeBroken(t *testing.T) {
	if testing.Short() {
		t.Skip("runs over a thousand processes")
	}
	t.Parallel()
	faults := map[string]func(path string) error{
		"FIFO":    func(path string) error { return syscall.Mkfifo(path, 0o600) },
		"endless": func(path string) error { return os.Symlink("/dev/zero", path) },
		"1 GB": func(path string) error {
			_ = os.WriteFile(path, nil, 0o600)
			return os.Truncate(path, 1<<30)
		},
		"deep": func(path string) error { return os.WriteFile(path, []byte(strings.Repeat(`{"a":[`, 150_000)), 0o600) },
	}
	for fault, spoil := range faults {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			s := usedProject(t)
			s.capMemory()
			for _, path := range slices.Sorted(maps.Keys(s.contents(".", "~/"))) {
				if strings.Contains(path, "/.git/") && !strings.HasSuffix(path, "/HEAD") || strings.Contains(path, "/skills/") {
					continue
				}
				content := s.read(path)
				_ = os.Remove(path) // an earlier run may have replaced a cache
				must(t, spoil(path))
				start, later := s.wholeSession(fault + path)
				said := start.Raw + later + s.outputOf(readingCommands())
				wantNoCrash(t, path+"\n"+said)
				if name := filepath.Base(path); fault != "deep" && writtenByPeople(name) && !strings.Contains(said, name) {
					t.Errorf("%s was not named:\n%s", path, said)
				}
				_ = os.Remove(path)
				s.write(path, content)
			}
		})
	}
}

func writtenByPeople(name string) bool {
	return slices.Contains([]string{
		"learnings.jsonl", "sessions.jsonl", "CLAUDE.md", "STATE.md", "a.md", "USER.md", "owner.yaml", "telemetry.json", "settings.json", "config.json",
	}, name)
}

func writingCommands() [][]string {
	return [][]string{
		{"memory", "add", "--subject", "new", "--insight", "Something new."},
		{"memory", "add", "--subject", "three-tries", "--insight", "In other words."},
		{"claims", "check", "--write"},
		{"telemetry", "disable"},
		{"install", "gemini"},
	}
}

// wantRefusalsAndNoLoss runs all that writes where nothing can be written.
func (s *sandbox) wantRefusalsAndNoLoss(cause string) {
	s.t.Helper()
	before := s.contents(".", "~/.claude", "~/.config")
	start, later := s.wholeSession("s2")
	wantContains(s.t, start.Model, "Retries stop at three.")
	wantContains(s.t, start.Person, "three-tries", cause)
	wantLacks(s.t, later, cause)
	for _, args := range writingCommands() {
		if got := s.try("", args...); got.status == 0 || !strings.Contains(got.stdout+got.stderr, cause) {
			s.t.Errorf("%v: %+v", args, got)
		}
	}
	if diff := cmp.Diff(before, s.contents(".", "~/.claude", "~/.config")); diff != "" {
		s.t.Error(diff)
	}
}

func TestFullDiskLosesNothing(t *testing.T) {
	t.Parallel()
	s := usedProject(t)
	s.write("limit.go", "package limit\n\nconst Retries = 5\n")
	s.under("ulimit -f 0") // every write fails, as on a full disk
	s.wantRefusalsAndNoLoss("file too large")
}

func TestReadOnlyProjectAndHomeLoseNothing(t *testing.T) {
	t.Parallel()
	s := usedProject(t)
	s.write("limit.go", "package limit\n\nconst Retries = 5\n")
	must(t, s.command("chmod", "-R", "a-w", s.home, s.repo).Run())
	t.Cleanup(func() { _ = exec.Command("chmod", "-R", "u+w", s.home, s.repo).Run() })
	s.obeyModes()
	s.wantRefusalsAndNoLoss("permission denied")
}

func TestUnsetHomeStillGivesMemory(t *testing.T) {
	t.Parallel()
	s := usedProject(t)
	s.under("unset HOME USERPROFILE XDG_RUNTIME_DIR")
	before := s.contents(".")
	start, later := s.wholeSession("s2")
	wantContains(t, start.Model, "Retries stop at three.")
	wantContains(t, start.Person, "HOME is not set")
	wantLacks(t, later, "⚠")
	if diff := cmp.Diff(before, s.contents(".")); diff != "" {
		t.Error(diff)
	}
}
