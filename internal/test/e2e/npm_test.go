package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// .ci/package tries the real packages in the real npm. These tests are of what the program does in their place.

// copyProgramTo puts the program in a folder, and has the sandbox run it from there.
func (s *sandbox) copyProgramTo(folder string) string {
	s.t.Helper()
	program, err := exec.LookPath("session-orchestrator")
	must(s.t, err)
	content, err := os.ReadFile(program)
	must(s.t, err)
	program = filepath.Join(s.path(folder), filepath.Base(program))
	must(s.t, os.MkdirAll(filepath.Dir(program), 0o755))
	must(s.t, os.WriteFile(program, content, 0o755))
	s.wrapper = []string{program}
	return program
}

// installFromNpm returns the package's program and the hooks' copy, which the sandbox then runs.
func installFromNpm(s *sandbox) (packaged, kept string) {
	s.t.Helper()
	s.env = append(s.env, "XDG_DATA_HOME="+s.path("~/data"))
	packaged = s.copyProgramTo("~/npm/node_modules/@scope/native/bin")
	wantContains(s.t, s.run("install", "codex"), "a copy for the hooks")
	kept = s.path("~/data/session-orchestrator/bin/" + filepath.Base(packaged))
	s.wrapper = []string{kept}
	return packaged, kept
}

func TestHooksOutliveAnNpmPackage(t *testing.T) {
	s := newSandbox(t)
	packaged, _ := installFromNpm(s)
	wantLacks(t, s.read("~/.codex/hooks.json"), "node_modules")
	s.run("memory", "add", "--subject", "money", "--insight", "Amounts are whole cents.")

	must(t, os.Rename(packaged, packaged+".gone"))
	start := s.hook("codex", "SessionStart", nil)
	wantContains(t, start.Model, "Amounts are whole cents.")
	wantLacks(t, start.Person, "upgrade")

	must(t, os.Rename(packaged+".gone", packaged))
	s.wrapper = []string{packaged}
	wantContains(t, s.run("install", "codex"), "Nothing to change.")
	s.run("uninstall")
	if _, err := os.Stat(s.path("~/data")); err == nil {
		t.Error("uninstall left the copy")
	}
}

func TestHooksFollowOnlyAWholeGlobalNpmPackage(t *testing.T) {
	for name, c := range map[string]struct {
		inProject, follows bool
		upgrade            func(old string) string
		said               string
	}{
		"global":       {upgrade: func(old string) string { return old + "newer" }, follows: true},
		"a project's":  {upgrade: func(old string) string { return old + "newer" }, inProject: true},
		"half written": {upgrade: func(old string) string { return old[:100_000] }, said: "does not run"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t)
			if c.inProject {
				s.write("~/npm/package.json", "{}")
			}
			packaged, kept := installFromNpm(s)
			want := s.read(packaged)
			s.write(packaged, c.upgrade(want))
			if c.follows {
				want = s.read(packaged)
			}
			wantContains(t, s.hook("codex", "SessionStart", nil).Person, c.said)
			if s.read(kept) != want {
				t.Errorf("the copy has %d bytes, want %d", len(s.read(kept)), len(want))
			}
			s.run("--version")
		})
	}
}
