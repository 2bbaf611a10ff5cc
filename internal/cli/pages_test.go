package cli

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

var update = flag.Bool("update", false, "write the command pages anew")

const (
	pagesFolder = "../../docs/reference/commands"
	generated   = "<!-- Generated from the help by: go test ./internal/cli -update -->\n"
)

func TestCommandPagesAreTheHelp(t *testing.T) {
	want := commandPages()
	if *update {
		if err := os.RemoveAll(pagesFolder); err != nil {
			t.Fatal(err)
		}
		if err := os.Mkdir(pagesFolder, 0o755); err != nil {
			t.Fatal(err)
		}
		for name, page := range want {
			if err := os.WriteFile(filepath.Join(pagesFolder, name), []byte(page), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	entries, err := os.ReadDir(pagesFolder)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, entry := range entries {
		page, err := os.ReadFile(filepath.Join(pagesFolder, entry.Name()))
		if err != nil {
			t.Fatal(err)
		}
		got[entry.Name()] = strings.ReplaceAll(string(page), "\r\n", "\n")
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("run: go test ./internal/cli -update\n%s", diff)
	}
}

// commandPages returns an index, and a page for each command group, by file name.
func commandPages() map[string]string {
	getenv := func(string) string { return "" }
	app := &ui.App{Process: ui.Process{Args: []string{""}, Getenv: getenv}, Env: project.NewEnv("", "", "", time.Time{}, getenv)}
	pages := map[string]string{"README.md": generated + "# Commands\n\n| Command | Does |\n|---|---|\n"}
	for _, group := range rootCommand(app).Commands() {
		name := group.Name() + ".md"
		pages["README.md"] += fmt.Sprintf("| [`%s`](%s) | %s |\n", group.Name(), name, group.Short)
		pages[name] = generated + commandSection(group, "#")
	}
	return pages
}

func commandSection(cmd *cobra.Command, level string) string {
	if cmd.Hidden {
		return ""
	}
	name := strings.TrimPrefix(cmd.CommandPath(), cmd.Root().Name()+" ")
	help := strings.TrimSuffix(cmd.UseLine(), " [flags]") + "\n\n"
	if cmd.Long != "" {
		help += cmd.Long + "\n\n"
	}
	if cmd.HasAvailableLocalFlags() {
		help += "Flags:\n" + cmd.LocalFlags().FlagUsages() + "\n"
	}
	var section strings.Builder
	fmt.Fprintf(&section, "%s %s\n\n%s.\n\n```text\n%sExamples:\n%s\n```\n", level, name, cmd.Short, help, cmd.Example)
	for _, sub := range cmd.Commands() {
		if text := commandSection(sub, "##"); text != "" {
			section.WriteString("\n" + text)
		}
	}
	return section.String()
}
