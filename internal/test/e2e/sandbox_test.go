package e2e

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-json"
)

// sandbox is a scratch home and an empty git repository, for tests that a script cannot express.
type sandbox struct {
	t          testing.TB
	home, repo string
	// dir is where commands run: the repository, unless a test moves it.
	dir string
	// env is the whole environment of every command. A later entry wins.
	env []string
	// wrapper, if set, is the command line that stands for the program.
	wrapper []string
}

func newSandbox(t testing.TB) *sandbox {
	t.Helper()
	base, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	s := &sandbox{t: t, home: filepath.Join(base, "home"), repo: filepath.Join(base, "repo")}
	s.dir, s.env = s.repo, append(scratchVariables(s.home), "PATH="+os.Getenv("PATH"))
	must(t, os.Mkdir(s.home, 0o700))
	must(t, os.Mkdir(s.repo, 0o755))
	s.git("init", "-q", "-b", "main")
	return s
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// needsUnix skips a test on Windows.
func needsUnix(t testing.TB, what string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs " + what)
	}
}

const noWorktrees = "the git that stands in under Wine ties a worktree to Linux's paths"

func underWine() bool { return runtime.GOOS == "windows" && os.Getenv("WINEPREFIX") != "" }

// path resolves a name in the repository, or with "~/" in the home.
func (s *sandbox) path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(s.home, rest)
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.repo, name)
}

func (s *sandbox) write(name, content string) {
	s.t.Helper()
	must(s.t, os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	must(s.t, os.WriteFile(s.path(name), []byte(content), 0o644))
}

// read returns "" for a file that is not there.
func (s *sandbox) read(name string) string {
	s.t.Helper()
	content, err := os.ReadFile(s.path(name))
	if !errors.Is(err, os.ErrNotExist) {
		must(s.t, err)
	}
	return string(content)
}

func (s *sandbox) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(s.t.Context(), 3*time.Minute) // so that a hang names its command
	s.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = s.dir, s.env
	return cmd
}

func (s *sandbox) git(args ...string) string {
	s.t.Helper()
	if slices.Contains(args, "worktree") && underWine() {
		s.t.Skip(noWorktrees)
	}
	output, err := s.command("git", args...).CombinedOutput()
	if err != nil {
		s.t.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return string(output)
}

type result struct {
	stdout, stderr string
	status         int
}

// try runs the program, whatever its exit status. Any goroutine may call it.
func (s *sandbox) try(stdin string, args ...string) result {
	s.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := s.command("session-orchestrator", args...)
	if s.wrapper != nil {
		cmd = s.command(s.wrapper[0], slices.Concat(s.wrapper[1:], args)...)
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); err != nil && cmd.ProcessState == nil {
		s.t.Error(err)
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// run returns the output of a command that must succeed.
func (s *sandbox) run(args ...string) string {
	s.t.Helper()
	got := s.try("", args...)
	if got.status != 0 {
		s.t.Errorf("%v: exit status %d\n%s%s", args, got.status, got.stdout, got.stderr)
	}
	return got.stdout
}

// fields are the keys of a hook's payload.
type fields map[string]any

// reply is a hook's output, and what each reader gets of it.
type reply struct{ Raw, Person, Model string }

// hook sends an event of the session "s1" in s.dir, unless more says otherwise.
func (s *sandbox) hook(host, event string, more fields) reply {
	s.t.Helper()
	sent := fields{"hook_event_name": event, "session_id": "s1", "cwd": s.dir}
	maps.Copy(sent, more)
	payload, err := json.Marshal(sent)
	if err != nil {
		s.t.Error(err)
	}
	got := s.try(string(payload), "hook", host)
	answer, err := decodeReply(got.stdout)
	if err != nil || got.status != 0 || got.stderr != "" {
		s.t.Errorf("hook %s %s: status %d, %v\n%s%s", host, event, got.status, err, got.stdout, got.stderr)
	}
	return answer
}

func decodeReply(stdout string) (reply, error) {
	if stdout == "" {
		return reply{}, nil
	}
	var output struct {
		Message  string `json:"systemMessage"`
		Reason   string `json:"reason"`
		Cursor   string `json:"additional_context"`
		Context  string `json:"additionalContext"`
		Progress string `json:"message"`
		Specific struct {
			Context string `json:"additionalContext"`
		} `json:"hookSpecificOutput"`
	}
	objects := []string{stdout}
	if progress, rest, _ := strings.Cut(stdout, "\n"); strings.HasSuffix(progress, `"type":"progress"}`) { // Copilot CLI's way to show a message
		objects = []string{progress, cmp.Or(rest, "{}")}
	}
	for _, object := range objects {
		if err := json.Unmarshal([]byte(object), &output); err != nil {
			return reply{}, fmt.Errorf("stdout is not one JSON object: %w", err)
		}
	}
	return reply{stdout, cmp.Or(output.Message, output.Reason, output.Progress), cmp.Or(output.Specific.Context, output.Cursor, output.Context)}, nil
}

func wantContains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func wantLacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q should not be in:\n%s", part, text)
		}
	}
}
