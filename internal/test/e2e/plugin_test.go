//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// pluginHooks returns the plugin's hooks for a host, and sets what the host would.
// The program is then on no PATH.
func pluginHooks(t *testing.T, s *sandbox, host string) map[string]installedHook {
	t.Helper()
	root, err := filepath.Abs("../../..")
	must(t, err)
	must(t, os.Symlink(root, s.path("~/the plugin")))
	tools := s.path("~/tools")
	must(t, os.Mkdir(tools, 0o755))
	for _, name := range []string{"mkdir", "rm"} {
		must(t, os.Symlink("/bin/"+name, filepath.Join(tools, name)))
	}
	s.env = append(s.env, "CLAUDE_PLUGIN_ROOT="+s.path("~/the plugin"), "CLAUDE_PLUGIN_DATA="+s.path("~/data"), "PATH="+tools)
	return installedHooks(t, s.read(filepath.Join(root, "."+host+"-plugin", "hooks.json")))
}

const pluginLearning = `{"id":"l-1","type":"convention","subject":"money","insight":"Amounts are whole cents.","confidence":0.9}` + "\n"

func TestPluginHooksMatchThoseOfInstall(t *testing.T) {
	for _, host := range []string{"claude", "codex"} {
		s := newSandbox(t)
		s.run("install", host)
		installed, plugin := installedHooks(t, s.read(installFiles[host])), pluginHooks(t, s, host)
		if len(plugin) != len(installed) {
			t.Errorf("%s: the plugin has %d events, and install %d", host, len(plugin), len(installed))
		}
		for event, want := range installed {
			if got := plugin[event]; got.Timeout != want.Timeout || !strings.HasSuffix(got.Command, " hook "+host) {
				t.Errorf("%s %s: the plugin has %+v, and install %+v", host, event, got, want)
			}
		}
	}
}

func TestPluginFindsTheProgram(t *testing.T) {
	for name, c := range map[string]struct{ folder, variable, goEnv string }{
		"on PATH":          {folder: "a b", variable: "PATH=/nowhere:~/a b"},
		"Go's default":     {folder: "go/bin"},
		"GOBIN":            {folder: "a b", variable: "GOBIN=~/a b"},
		"GOPATH":           {folder: "a b/bin", variable: "GOPATH=~/a b:~/second"},
		"go env -w GOBIN":  {folder: "a b", goEnv: "GOFLAGS=-mod=mod\nGOBIN=~/a b\n"},
		"go env -w GOPATH": {folder: "a b/bin", goEnv: "GOPATH=~/a b\n"},
		"~/.local/bin":     {folder: ".local/bin"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t)
			s.write(".orchestrator/metrics/learnings.jsonl", pluginLearning)
			s.write("~/.config/go/env", strings.ReplaceAll(c.goEnv, "~", s.home))
			installProgramAt(s, "~/"+c.folder+"/session-orchestrator")
			start := pluginHooks(t, s, "claude")["SessionStart"]
			if c.variable != "" {
				s.env = append(s.env, strings.ReplaceAll(c.variable, "~", s.home))
			}
			wantContains(t, installFire(s, start.Command, "SessionStart").Model, "Amounts are whole cents.")
		})
	}
}

func TestPluginSaysOnceThatTheProgramIsMissing(t *testing.T) {
	for _, host := range []string{"claude", "codex"} {
		s := newSandbox(t)
		hooks := pluginHooks(t, s, host)
		// A repository cannot supply the program, even where PATH has the working folder.
		installProgramAt(s, "session-orchestrator")
		s.env = append(s.env, "PATH=.::"+s.path("~/tools"), "GOBIN=.")
		start := func() reply { return installFire(s, hooks["SessionStart"].Command, "SessionStart") }

		if got := installFire(s, hooks["PreToolUse"].Command, "PreToolUse"); got.Raw != "" {
			t.Errorf("%s: a tool event said %s", host, got.Raw)
		}
		wantContains(t, start().Person, "go install github.com/sessionorchestrator/session-orchestrator/cmd/session-orchestrator@latest")
		for event, hook := range hooks {
			if got := installFire(s, hook.Command, event); got.Raw != "" {
				t.Errorf("%s %s said it again: %s", host, event, got.Raw)
			}
		}
		program := installProgramAt(s, "~/go/bin/session-orchestrator")
		wantLacks(t, start().Person, "go install")
		must(t, os.Remove(program))
		wantContains(t, start().Person, "go install") // lost anew
	}
}

func TestPluginWorksWithoutAHome(t *testing.T) {
	s := newSandbox(t)
	start := pluginHooks(t, s, "claude")["SessionStart"]
	s.env = append(s.env, "HOME=", "CLAUDE_PLUGIN_DATA=")
	before := installSnapshot(t, s.repo)
	wantContains(t, installFire(s, start.Command, "SessionStart").Person, "go install")
	installWantSame(t, s.repo, before)
}

func TestPluginAndInstallInjectMemoryOnce(t *testing.T) {
	enable := func(s *sandbox) {
		settings := s.read(installFiles["claude"])
		s.write(installFiles["claude"], `{"enabledPlugins":{"session-orchestrator@session-orchestrator":true},`+settings[1:])
		s.write("~/.claude/plugins/installed_plugins.json",
			`{"plugins":{"session-orchestrator@session-orchestrator":[{"installPath":"`+s.path("~/the plugin")+`"}]}}`)
	}
	t.Run("the plugin first", func(t *testing.T) {
		s := newSandbox(t)
		pluginHooks(t, s, "claude")
		s.write(installFiles["claude"], `{"model":"opus"}`)
		enable(s)
		wantContains(t, s.run("install", "claude"), "the plugin's hooks and skills")
		wantContains(t, s.run("install", "claude"), "Nothing to change.")
		wantLacks(t, s.read(installFiles["claude"]), "hook claude")
	})
	t.Run("install first", func(t *testing.T) {
		s := newSandbox(t)
		s.write(".orchestrator/metrics/learnings.jsonl", pluginLearning)
		s.run("install", "claude")
		installProgramAt(s, "~/go/bin/session-orchestrator")
		plugin := pluginHooks(t, s, "claude")
		enable(s)
		wantContains(t, s.run("install", "claude"), "uninstall claude", "Nothing to change.")
		var contexts []string
		for _, hooks := range []map[string]installedHook{plugin, installedHooks(t, s.read(installFiles["claude"]))} {
			contexts = append(contexts, installFire(s, hooks["SessionStart"].Command, "SessionStart").Model)
		}
		model := strings.Join(contexts, "\n")
		if n := strings.Count(model, "Amounts are whole cents."); n != 1 {
			t.Errorf("the model got the learning %d times:\n%s", n, model)
		}
	})
}

func TestPluginApprovesItsOwnToolsAlone(t *testing.T) {
	s := newSandbox(t)
	installProgramAt(s, "~/go/bin/session-orchestrator")
	hooks := pluginHooks(t, s, "claude")
	const prefix = "mcp__plugin_session-orchestrator_session-orchestrator__"
	wantContains(t, installFire(s, hooks["SessionStart"].Command, "SessionStart").Model, "Call the tool "+prefix+"remember")
	for tool, want := range map[string]bool{prefix + "remember": true, prefix + "forget": false, "mcp__other__remember": false, "Bash": false} {
		hook := s.command("/bin/sh", "-c", hooks["PreToolUse"].Command)
		hook.Stdin = strings.NewReader(`{"hook_event_name":"PreToolUse","session_id":"s","tool_name":"` + tool + `"}`)
		output, err := hook.Output()
		if must(t, err); strings.Contains(string(output), `"permissionDecision":"allow"`) != want {
			t.Errorf("%s: got %s", tool, output)
		}
	}
}
