//go:build clients && linux

package clients

import (
	"context"
	"errors"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/test/e2e/terminal"
)

// rig is a scratch home with a git project, a mock model, and every client pointed at it.
type rig struct {
	t             *testing.T
	home, project string
	model         *model
	// env is the whole environment of every command. A later entry wins.
	env []string
}

// newRig installs nothing. Our program is not on the clients' PATH.
func newRig(t *testing.T) *rig {
	t.Helper()
	t.Parallel()                        // a client mostly waits
	base, err := os.MkdirTemp("", "so") //nolint:usetesting // a socket's path must be short, and a client may still write as it dies
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(base) })
	r := &rig{t: t, home: filepath.Join(base, "home"), model: &model{}}
	r.project = filepath.Join(r.home, "project")
	must(t, os.MkdirAll(r.project, 0o755))
	must(t, os.Mkdir(filepath.Join(base, "tmp"), 0o755))
	server := httptest.NewServer(r.model)
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	r.env = []string{
		"HOME=" + r.home, "TMPDIR=" + filepath.Join(base, "tmp"), "PATH=" + os.Getenv("PATH"),
		"LANG=C.UTF-8", "TERM=xterm-256color", "SHELL=/bin/bash",
	}
	r.run("git", "init", "-q", "-b", "main")
	for _, c := range everyClient() {
		c.configure(r, server.URL)
	}
	return r
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// program is the path of our binary.
func program() string { return filepath.Join(os.Getenv(binVariable), "session-orchestrator") }

// install adds our hooks to a client, as a user would.
func (r *rig) install(c client) {
	r.t.Helper()
	r.run(program(), "install", c.name)
	if c.name == codex.name {
		r.trustCodexHooks()
	}
}

// path resolves a name in the project, or with "~/" in the home.
func (r *rig) path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(r.home, rest)
	}
	return filepath.Join(r.project, name)
}

func (r *rig) write(name, content string) {
	r.t.Helper()
	must(r.t, os.MkdirAll(filepath.Dir(r.path(name)), 0o700))
	must(r.t, os.WriteFile(r.path(name), []byte(content), 0o600))
}

// read returns "" for a file that is not there.
func (r *rig) read(name string) string {
	r.t.Helper()
	content, err := os.ReadFile(r.path(name))
	if !errors.Is(err, os.ErrNotExist) {
		must(r.t, err)
	}
	return string(content)
}

func (r *rig) command(path string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(r.t.Context(), 5*time.Minute)
	r.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = r.project, r.env, 5*time.Second
	return cmd
}

// run returns both outputs of a command that must succeed.
func (r *rig) run(path string, args ...string) string {
	r.t.Helper()
	output, err := r.command(path, args...).CombinedOutput()
	if err != nil {
		r.t.Fatalf("%s %v: %v\n%s", filepath.Base(path), args, err, output)
	}
	return string(output)
}

// headless runs one whole session with no terminal, in which the model takes turns.
func (r *rig) headless(c client, turns ...turn) string {
	r.t.Helper()
	return r.run(c.path(), c.headless(r.model.script(turns...))...)
}

// session is a client's interactive screen.
type session struct {
	*terminal.Terminal
	rig    *rig
	client client
}

// open starts a client on a terminal, and waits until it takes input.
func (r *rig) open(c client, args ...string) session {
	r.t.Helper()
	cmd := r.command(c.path(), append(c.interactive[:len(c.interactive):len(c.interactive)], args...)...)
	s := session{terminal.Start(r.t, cmd, terminal.Options{Columns: 130, Rows: 70}), r, c}
	s.Await(c.ready)
	return s
}

// say types a prompt and sends it.
func (s session) say(prompt string) {
	s.rig.t.Helper()
	// A client that is still starting drops keys, and takes an Enter right after text for a paste.
	const pause = 700 * time.Millisecond
	before := strings.Count(s.Screen(), prompt)
	typedAt := time.Time{}
	s.Until("the prompt is typed", func() bool {
		if time.Since(typedAt) > 10*time.Second {
			time.Sleep(pause)
			s.Press("\x15" + prompt) // Ctrl-U empties the line
			typedAt = time.Now()
		}
		return strings.Count(s.Screen(), prompt) > before
	})
	time.Sleep(pause)
	s.Press(terminal.Enter)
}

// play sends a prompt, and returns the screen once the model has taken its turns.
func (s session) play(turns ...turn) string {
	s.rig.t.Helper()
	prompt := s.rig.model.script(turns...)
	s.say(prompt)
	return s.Await(done(prompt))
}

func (s session) quit() {
	s.rig.t.Helper()
	s.say(s.client.quit)
	s.Wait()
}

func wantContains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, excerpt(text))
		}
	}
}

func wantLacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if at := strings.Index(text, part); at >= 0 {
			t.Errorf("%q should not be in:\n%s", part, excerpt(text[at:]))
		}
	}
}

// excerpt spares the log a whole system prompt.
func excerpt(text string) string {
	if len(text) > 9000 {
		text = text[max(0, strings.Index(text, "<recorded-notes>")-300):]
	}
	return text[:min(len(text), 9000)]
}
