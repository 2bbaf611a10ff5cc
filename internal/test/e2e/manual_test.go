//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const checkout = "../../.."

func manualPages(t *testing.T, patterns ...string) map[string]string {
	t.Helper()
	pages := map[string]string{}
	for _, pattern := range patterns {
		paths, err := filepath.Glob(filepath.Join(checkout, pattern))
		if err != nil || len(paths) == 0 {
			t.Fatalf("no page matches %s: %v", pattern, err)
		}
		for _, path := range paths {
			text, err := os.ReadFile(path)
			must(t, err)
			pages[strings.TrimPrefix(path, checkout+"/")] = string(text)
		}
	}
	return pages
}

// Each page's sh blocks run in order, in a small project. "go run" stands for our program. The other
// go commands would run this test again or need the network: .ci/run and .ci/package run those.
func TestCommandsInTheManualRun(t *testing.T) {
	const goCommand = `go() { [ "$1" != run ] || { shift 2; session-orchestrator "$@"; }; }` + "\n"
	block := regexp.MustCompile("(?s)```sh\n(.*?)```")
	for name, page := range manualPages(t, "README.md", "docs/start.md", "docs/memory.md", "docs/team.md", "docs/stale-documents.md", "docs/status-and-check.md", "skills/*/SKILL.md") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			s.write("~/.claude/settings.json", "{}\n")
			s.write("README.md", "# Shop\n\nShipping is free from 50 euros.\n")
			s.write("shipping.go", "package shop\n\nconst FreeFrom = 5000\n")
			s.git("add", "-A")
			s.git("commit", "-q", "-m", "first")
			var script strings.Builder
			for _, found := range block.FindAllStringSubmatch(page, -1) {
				script.WriteString(found[1])
			}
			if output, err := s.command("sh", "-exc", goCommand+script.String()).CombinedOutput(); err != nil || script.Len() == 0 {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`)
	for name, page := range manualPages(t, "README.md", "docs/*.md", "docs/reference/*.md", "docs/reference/commands/*.md", "references/*.md", "skills/*/SKILL.md") {
		for _, found := range link.FindAllStringSubmatch(page, -1) {
			if _, err := os.Stat(filepath.Join(checkout, filepath.Dir(name), found[1])); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	s := newSandbox(t)
	listed := regexp.MustCompile(`(?m)^  ([a-z-]+)  +[A-Z]|^  ([a-z-]{9,}) [A-Z]`)
	for queue := [][]string{nil}; len(queue) > 0; queue = queue[1:] {
		command := queue[0]
		help := s.run(append(command[:len(command):len(command)], "--help")...)
		if !strings.Contains(help, "Examples:") {
			t.Errorf("%v has no example", command)
		}
		_, commands, _ := strings.Cut(help, "Available Commands:")
		for _, found := range listed.FindAllStringSubmatch(commands, -1) {
			if name := found[1] + found[2]; name != "help" && name != "completion" {
				queue = append(queue, append(command[:len(command):len(command)], name))
			}
		}
	}
}
