package install

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestPlacedFilesFollowAnUpgrade(t *testing.T) {
	home := t.TempDir()
	kept, dropped := filepath.Join(home, "a", "kept"), filepath.Join(home, "a", "b", "dropped")
	step := func(do func(*Installer, string, Files) (Action, error), files Files, want Action) {
		t.Helper()
		in, err := Open(testEnv(home), false)
		must(t, err)
		if got, err := do(in, "part", files); got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
		must(t, in.Close())
	}
	step((*Installer).Place, Files{kept: []byte("1"), dropped: []byte("1")}, Added)
	step((*Installer).Place, Files{kept: []byte("2")}, Updated)
	step((*Installer).Place, Files{kept: []byte("2")}, Unchanged)
	if text, _ := os.ReadFile(kept); string(text) != "2" {
		t.Errorf("the file holds %q", text)
	}
	if _, err := os.Stat(filepath.Dir(dropped)); err == nil {
		t.Error("the folder of the dropped file is still there")
	}
	step((*Installer).Clear, Files{kept: []byte("3")}, Removed)
	if left, _ := os.ReadDir(home); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestASkillThatIsNoLongerShippedIsRemoved(t *testing.T) {
	env := testEnv(t.TempDir())
	h := all.Named("codex")
	old := filepath.Join(h.Folder(env), "skills", "retired")
	in, err := Open(env, false)
	must(t, err)
	_, err = in.Place(old, Files{filepath.Join(old, "SKILL.md"): []byte("old")})
	must(t, err)
	_, err = in.Add(h, Declined{StatusLine: true})
	must(t, err)
	must(t, in.Close())
	if _, err := os.Stat(old); err == nil {
		t.Error("the old skill is still there")
	}
}
