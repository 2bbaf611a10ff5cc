//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

func TestInstallUnderAnAwkwardPath(t *testing.T) {
	s := newSandbox(t)
	s.home = filepath.Join(s.home, "a b (x) é'q $HOME")
	s.env = append(s.env, scratchVariables(s.home)...)
	program := installProgramAt(s, "~/bin/session-orchestrator")
	s.env = append(s.env, "PATH="+filepath.Dir(program)+":"+os.Getenv("PATH"))
	s.run(installAll...)
	for host, file := range installFiles {
		for event, hook := range installedHooks(t, s.read(file)) {
			installFire(s, hook.Command, event)
			words, err := s.command("sh", "-c", "printf '<%s>' "+hook.Command).Output()
			if string(words) != "<"+program+"><hook><"+host+">" {
				t.Errorf("%s is not the link that was invoked: %s, %v", hook.Command, words, err)
			}
		}
	}
}

func TestInstallTimeoutsAreInEachHostsUnit(t *testing.T) {
	s := newSandbox(t)
	s.run(installAll...)
	for _, c := range []struct {
		host, event string
		want        int
	}{
		{"claude", "SessionStart", 30}, {"claude", "SessionEnd", 10}, {"codex", "SessionStart", 30}, {"codex", "SessionEnd", 3},
		{"gemini", "SessionStart", 30_000}, {"gemini", "AfterTool", 10_000}, {"cursor", "sessionStart", 30},
	} {
		if got := installedHooks(t, s.read(installFiles[c.host]))[c.event].Timeout; got != c.want {
			t.Errorf("%s %s: timeout is %d, want %d", c.host, c.event, got, c.want)
		}
	}
}

func TestUninstallLeavesHomeAndProjectAsTheyWere(t *testing.T) {
	const text = "{\r\n  \"é\": 1\r\n}\r\n"
	for name, content := range map[string]string{
		"no file": "-", "empty file": "", "blank file": " \n", "empty object": "{ }", "empty hooks": `{"hooks": {"Stop": []}}`,
		"BOM":    "\ufeff" + text,
		"UTF-16": string(store.DetectEncoding([]byte("\xff\xfe")).Encode([]byte(text))),
		"hooks":  `{"hooks":{"sessionStart":[{"command":"other hook cursor"}],"Stop":[{"hooks":[{"command":"other hook claude"}]}]},}`,
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t)
			for _, file := range installFiles {
				if content != "-" {
					s.write(file, content)
				}
			}
			root := filepath.Dir(s.home)
			before := installSnapshot(t, root)
			s.run(append(installAll, "--dry-run")...)
			installWantSame(t, root, before)

			s.run(installAll...)
			for host, file := range installFiles {
				decoded, _ := store.Decode([]byte(s.read(file)))
				wantContains(t, string(decoded), "session-orchestrator hook "+host)
			}
			installed := installSnapshot(t, root)
			wantContains(t, s.run(installAll...), "Nothing to change.")
			s.run("uninstall", "--dry-run")
			installWantSame(t, root, installed)

			s.run("uninstall", "codex")
			s.run("uninstall")
			installWantSame(t, root, before)
		})
	}
}

func TestInstallThroughALink(t *testing.T) {
	for name, exists := range map[string]bool{"to a private file": true, "that leads nowhere yet": false} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t)
			s.write("~/dotfiles/readme", "")
			s.write("~/.claude/readme", "")
			target := s.path("~/dotfiles/claude.json")
			if exists {
				must(t, os.WriteFile(target, []byte("{}\n"), 0o600))
			}
			must(t, os.Symlink("../dotfiles/claude.json", s.path(installFiles["claude"])))
			before := installSnapshot(t, s.home)
			s.run("install", "claude")
			wantContains(t, s.read(target), "hook claude")
			s.run("uninstall")
			installWantSame(t, s.home, before) // the link and the mode are in it
		})
	}
}

func TestInstallRefusesWhatIsReadOnly(t *testing.T) {
	for _, locked := range []string{"~/dotfiles", "~/dotfiles/claude.json"} {
		t.Run(locked, func(t *testing.T) {
			s := newSandbox(t)
			s.write("~/dotfiles/claude.json", "{}\n")
			s.write("~/.claude/readme", "")
			must(t, os.Symlink("../dotfiles/claude.json", s.path(installFiles["claude"])))
			must(t, os.Chmod(s.path(locked), 0o555))
			t.Cleanup(func() { must(t, os.Chmod(s.path(locked), 0o755)) })
			before := installSnapshot(t, s.home)
			got := s.try("", "install", "claude")
			if got.status != 1 {
				t.Errorf("exit status %d", got.status)
			}
			wantContains(t, got.stderr, s.path(locked)+": is read-only", "add these entries")
			installWantSame(t, s.home, before)
			_, snippet, _ := strings.Cut(got.stderr, "yourself\n")

			// Once the snippet is pasted, the file is no longer in the way.
			must(t, os.Chmod(s.path(locked), 0o755))
			s.write("~/dotfiles/claude.json", snippet)
			must(t, os.Chmod(s.path(locked), 0o555))
			wantContains(t, s.run("install", "claude"), "unchanged  hooks", "unchanged  status line")
		})
	}
}

func TestInstallRefusesWhatIsNoSettingsFile(t *testing.T) {
	for name, c := range map[string]struct {
		make func(path string) error
		want string
	}{
		"FIFO":      {func(path string) error { return syscall.Mkfifo(path, 0o600) }, "not a regular file"},
		"/dev/zero": {func(path string) error { return os.Symlink("/dev/zero", path) }, "not a regular file"},
		"folder":    {func(path string) error { return os.Mkdir(path, 0o700) }, "not a regular file"},
		"huge":      {installContent(strings.Repeat(" ", store.MaxConfig+1)), "too large"},
		"deep":      {installContent(strings.Repeat(`{"a":`, 800_000)), "nested too deep"},
		"torn":      {installContent("\xff\xfe{\x00}\x00\n"), "not valid UTF-16"},
		"list":      {installContent(`{"hooks":[]}`), `"hooks" must be an object`},
		"text":      {installContent(`{"hooks":{"Stop":"x"}}`), `"hooks.Stop" must be a list`},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t)
			s.write("~/.claude/readme", "")
			must(t, c.make(s.path(installFiles["claude"])))
			before := installSnapshot(t, s.home)
			got := s.try("", "install", "claude")
			wantContains(t, fmt.Sprint("status ", got.status, " ", got.stderr), "status 1", "settings.json: "+c.want, "left as it is")
			installWantSame(t, s.home, before)
		})
	}
}

func installContent(text string) func(string) error {
	return func(path string) error { return os.WriteFile(path, []byte(text), 0o600) }
}

func TestInstallsAtOnceLoseNothing(t *testing.T) {
	s := newSandbox(t)
	s.write("~/.local/state/session-orchestrator/readme", "")
	var all sync.WaitGroup
	for host := range installFiles {
		all.Go(func() { s.run("install", host) })
	}
	all.Wait()
	s.run("uninstall")
	if left, _ := os.ReadDir(s.home); len(left) != 1 {
		t.Errorf("left behind: %v", left)
	}
}

// The snapshot is a home folder after an install, with its path written as $HOME.
func TestUninstallReadsAStoredReceipt(t *testing.T) {
	s := newSandbox(t)
	for name, path := range map[string]string{
		"install.json": "~/.local/state/session-orchestrator/install.json",
		"claude.json":  installFiles["claude"], "cursor.json": installFiles["cursor"], "codex.json": installFiles["codex"],
		"SKILL.md": "~/.cursor/skills/retired/SKILL.md",
	} {
		text, err := os.ReadFile(filepath.Join("testdata/snapshots/v1/install", name))
		must(t, err)
		s.write(path, strings.ReplaceAll(string(text), "$HOME", s.home))
	}
	s.run("uninstall")
	left, _ := os.ReadDir(s.home)
	got := fmt.Sprintf("%v %q %q", left, s.read(installFiles["claude"]), s.read(installFiles["codex"]))
	if want := `[d .claude/ d .codex/] "{\"hooks\":{ }}\n" "\n"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
