package install

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/sessionorchestrator/session-orchestrator/references"
	"github.com/sessionorchestrator/session-orchestrator/skills"
)

func TestASkillBringsThePagesThatItLinksTo(t *testing.T) {
	file := func(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }
	got, err := skillFiles("root",
		fstest.MapFS{"x/SKILL.md": file("[a](../../references/a.md#gate) [d](../../docs/d.md) [u](https://example.com/a.md) [s](#top)")},
		fstest.MapFS{"a.md": file("[b](b.md)"), "b.md": file("[a](../references/a.md)"), "unlinked.md": file("")})
	folder := filepath.Join("root", "x")
	want := map[string]Files{folder: {
		filepath.Join(folder, "SKILL.md"):           []byte("[a](references/a.md#gate) [d](" + sourceURL + "docs/d.md) [u](https://example.com/a.md) [s](#top)"),
		filepath.Join(folder, "references", "a.md"): []byte("[b](b.md)"),
		filepath.Join(folder, "references", "b.md"): []byte("[a](a.md)"),
	}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestEveryLinkOfAnInstalledSkillLeadsSomewhere(t *testing.T) {
	all, err := skillFiles("root", skills.Files(), references.Pages())
	if err != nil || len(all) == 0 {
		t.Fatalf("no skills: %v", err)
	}
	links := regexp.MustCompile(`\]\(([^)#]+)`)
	for _, files := range all {
		for name, text := range files {
			for _, link := range links.FindAllStringSubmatch(string(text), -1) {
				if source, ok := strings.CutPrefix(link[1], sourceURL); ok {
					if _, err := os.Stat(filepath.Join("../..", source)); err != nil {
						t.Errorf("%s: %v", name, err)
					}
				} else if files[filepath.Join(filepath.Dir(name), link[1])] == nil && !strings.Contains(link[1], "://") {
					t.Errorf("%s: %s is not installed", name, link[1])
				}
			}
		}
	}
}

func TestEveryFileOfASkillIsEmbedded(t *testing.T) {
	names, err := fs.Glob(os.DirFS("../../skills"), "*/*")
	if err != nil || len(names) == 0 {
		t.Fatalf("no skills: %v", err)
	}
	for _, name := range names {
		if _, err := fs.Stat(skills.Files(), name); err != nil {
			t.Errorf("install would leave out skills/%s", name)
		}
	}
}
