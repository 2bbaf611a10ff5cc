package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-json"
)

const checkNow = "2026-03-01T12:00:00Z"

// checkBox is a sandbox whose PATH has our program and the fakes that a test adds, and nothing else.
type checkBox struct {
	*sandbox
	bin string
}

func newCheckBox(t *testing.T) *checkBox {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the fake programs are shell scripts")
	}
	b := &checkBox{sandbox: newSandbox(t), bin: t.TempDir()}
	b.set("PATH", b.bin+":"+filepath.Dir(b.system("session-orchestrator")))
	b.set("SO_NOW", checkNow)
	return b
}

func (b *checkBox) set(name, value string) { b.env = append(b.env, name+"="+value) }

// system returns the path of a real program, or skips the test.
func (b *checkBox) system(name string) string {
	b.t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		b.t.Skip(name, "is not installed")
	}
	return path
}

func (b *checkBox) script(path, body string) {
	b.t.Helper()
	b.write(path, "#!/bin/sh\n"+body+"\n")
	must(b.t, os.Chmod(b.path(path), 0o755))
}

// fake puts a program on PATH. Each run of it adds a line to ~/calls.
func (b *checkBox) fake(name, body string) {
	b.t.Helper()
	b.script(filepath.Join(b.bin, name), `echo "`+name+` $*" >>"$HOME/calls"`+"\n"+body)
}

func (b *checkBox) remove(name string) { must(b.t, os.RemoveAll(b.path(name))) }

func (b *checkBox) edit(name, old, replacement string) {
	b.t.Helper()
	wantContains(b.t, b.read(name), old)
	b.write(name, strings.ReplaceAll(b.read(name), old, replacement))
}

func (b *checkBox) config(lines string) { b.write("CLAUDE.md", "## Session Config\n"+lines+"\n") }

// fire shows that a host runs our hooks.
func (b *checkBox) fire(host string) { b.hook(host, "SessionEnd", nil) }

// healthy sets Claude Code up so that there is nothing to find.
func (b *checkBox) healthy() *checkBox {
	b.fake("claude", "echo '2.1.300 (Claude Code)'")
	b.run("install", "claude")
	b.fire("claude")
	return b
}

func (b *checkBox) codex(version, config string) {
	b.fake("codex", "echo codex-cli "+version)
	b.write("~/.codex/config.toml", config)
}

// trustCodex writes what Codex does when the user trusts our hooks.
func (b *checkBox) trustCodex(source string) {
	config := []byte(b.read("~/.codex/config.toml"))
	for event := range strings.FieldsSeq("session_start user_prompt_submit pre_tool_use permission_request post_tool_use subagent_start stop interrupt session_end") {
		config = fmt.Appendf(config, "\n[hooks.state.%q]\ntrusted_hash = \"sha256:1\"\n", source+":"+event+":0:0")
	}
	b.write("~/.codex/config.toml", string(config))
}

// enablePlugin installs this repository's plugin as Claude Code would.
func (b *checkBox) enablePlugin() {
	hooks, err := os.ReadFile("../../../.claude-plugin/hooks.json")
	must(b.t, err)
	b.write("~/plugin/.claude-plugin/hooks.json", string(hooks))
	b.write("~/.claude/plugins/installed_plugins.json", fmt.Sprintf(`{"plugins":{"session-orchestrator@m":[{"installPath":%q}]}}`, b.path("~/plugin")))
	b.write(".claude/settings.local.json", `{"enabledPlugins":{"session-orchestrator@m":true}}`)
}

// start is what the person sees of a new session.
func (b *checkBox) start(id string) string {
	return b.hook("claude", "SessionStart", fields{"session_id": id, "source": "startup"}).Person
}

type checkFinding struct{ ID, Severity, Text, Fix string }

func (b *checkBox) findings(args ...string) []checkFinding {
	b.t.Helper()
	var output struct{ Findings []checkFinding }
	must(b.t, json.Unmarshal([]byte(b.run(append([]string{"check", "--json"}, args...)...)), &output))
	return output.Findings
}

func (b *checkBox) find(id string, args ...string) (checkFinding, bool) {
	b.t.Helper()
	all := b.findings(args...)
	if i := slices.IndexFunc(all, func(f checkFinding) bool { return f.ID == id }); i >= 0 {
		return all[i], true
	}
	return checkFinding{}, false
}
