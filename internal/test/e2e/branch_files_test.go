package e2e

import (
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestAFailureOfGitIsNotKeptAsTheBranchsFiles(t *testing.T) {
	b := newCheckBox(t)
	b.write("a.go", "package a\n")
	b.git("add", ".")
	b.git("commit", "-qm", "one")
	b.run("memory", "add", "--subject", "general", "--insight", "Be kind.", "--confidence", "1")
	b.run("memory", "add", "--subject", "touched", "--insight", "Mind it.", "--file", "a.go")
	b.git("checkout", "-qb", "feature")
	b.write("a.go", "package b\n")
	b.git("commit", "-qam", "two")
	time.Sleep(100 * time.Millisecond) // what rests on files that have only just changed is never kept

	b.fake("git", "exit 1")
	b.start("without")
	b.script(filepath.Join(b.bin, "git"), `exec "`+b.system("git")+`" "$@"`)
	if banner := b.start("with"); !strings.Contains(banner, "memory\n  • touched") {
		t.Errorf("the branch's learning is not first:\n%s", banner)
	}
}
