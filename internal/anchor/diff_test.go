package anchor

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestDiffTakesTheOldLinesFromGit(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	p := projectOf(t, files{"k.go": kiln})
	git := func(args ...string) {
		cmd := exec.CommandContext(t.Context(), "git", append([]string{"-C", p.Root, "-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...)
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	write := func(text string) { must(t, os.WriteFile(filepath.Join(p.Root, "k.go"), []byte(text), 0o600)) }
	a := anchorIn(t, files{"k.go": kiln}, "k.go:11-13")
	expect := func(source, want string) {
		t.Helper()
		checker := NewChecker(p)
		d, got := checker.Diff(t.Context(), a, checker.Check(a)), ""
		for _, line := range d.Lines {
			got += string(line.Mark) + strings.TrimSpace(line.Text) + "|"
		}
		if got != want || !strings.HasPrefix(d.Source, source) || source == "" && d.Source != "" {
			t.Errorf("got %q from %q, want %q from %q", got, d.Source, want, source)
		}
	}
	edited := "// Above.\n" + strings.Replace(kiln, "90", "91", 1)
	git("init", "-q")
	write(edited)
	expect("", " }| return 91| }|")

	write(kiln)
	git("add", "k.go")
	write(edited)
	expect("the index", " }|-return 90|+return 91| }|")

	git("commit", "-qm", "one")
	git("commit", "-qam", "two")
	expect("commit ", " }|-return 90|+return 91| }|")

	git("rm", "-q", "k.go")
	git("commit", "-qm", "three")
	expect("commit ", "-}|-return 90|-}|")
}
