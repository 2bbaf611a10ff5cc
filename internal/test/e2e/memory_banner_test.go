package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/goccy/go-json"
)

func TestMemoryBannerVectors(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob("testdata/vectors/banner/*.json")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no vectors found: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".json"), func(t *testing.T) {
			t.Parallel()
			var vector struct {
				Now, Want         string
				Env, Repo, Memory map[string]string
			}
			text, err := os.ReadFile(path)
			must(t, err)
			must(t, json.Unmarshal(text, &vector))

			s := newSandbox(t)
			s.env = append(s.env, "SO_NOW="+vector.Now)
			for name, value := range vector.Env {
				s.env = append(s.env, name+"="+value)
			}
			for name, content := range vector.Repo {
				s.write(name, content)
			}
			for name, content := range vector.Memory {
				s.write(memoryFolderOf(s.repo)+name, content)
			}

			got := s.run("memory", "banner")
			notes, ok := strings.CutPrefix(got, vector.Want)
			if !ok || !regexp.MustCompile(`^(⚠.*\n)*$`).MatchString(notes) || vector.Want == "" && got != "" {
				t.Errorf("got:\n%s\nwant, before any notes:\n%s", got, vector.Want)
			}
		})
	}
}

// memoryFolderOf is where Claude Code keeps its memory of a short path without emoji.
func memoryFolderOf(root string) string {
	return "~/.claude/projects/" + regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(root, "-") + "/memory/"
}
