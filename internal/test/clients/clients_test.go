//go:build clients && linux

package clients

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/goccy/go-json"
)

// client is how one real coding agent is driven.
type client struct {
	name string
	// configure points it at the mock, skips its dialogs and turns its own traffic off.
	configure   func(r *rig, modelURL string)
	headless    func(prompt string) []string
	interactive []string
	// ready is on its screen once it takes input, and quit ends it.
	ready, quit string
	// shell is the model's turn that runs a command.
	shell func(command string) turn
}

const dummyKey = "dummy-key-not-a-real-credential-0000"

var (
	claude = client{
		name: "claude", configure: configureClaude, ready: "❯", quit: "/exit",
		headless: func(prompt string) []string { return []string{"-p", prompt, "--allowedTools", "Bash,Edit,Read,Skill"} },
		shell:    func(command string) turn { return turn{tool: "Bash", input: object{"command": command}} },
	}
	codex = client{
		name: "codex", configure: configureCodex, interactive: []string{"--no-daemon"}, ready: "mock-model", quit: "/quit",
		headless: func(prompt string) []string { return []string{"exec", "--sandbox", "workspace-write", prompt} },
		shell:    func(command string) turn { return turn{tool: "exec_command", input: object{"cmd": command}} },
	}
	gemini = client{
		name: "gemini", configure: configureGemini, ready: "Type your message", quit: "/quit",
		headless: func(prompt string) []string { return []string{"--yolo", "-p", prompt} },
		shell:    func(command string) turn { return turn{tool: "run_shell_command", input: object{"command": command}} },
	}
)

func (c client) path() string {
	return filepath.Join(os.Getenv("SO_CLIENTS"), "node_modules", ".bin", c.name)
}

// each runs a test once for every client, in a rig of its own with our hooks installed.
func each(t *testing.T, clients []client, test func(*testing.T, *rig, client)) {
	for _, c := range clients {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t)
			r.install(c)
			test(t, r, c)
		})
	}
}

func configureClaude(r *rig, modelURL string) {
	r.env = append(r.env, "ANTHROPIC_API_KEY="+dummyKey, "ANTHROPIC_BASE_URL="+modelURL, "CLAUDE_CODE_MAX_RETRIES=0",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL=1",
		"DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1",
		"CLAUDE_CODE_DISABLE_TERMINAL_TITLE=1") // the emulator would spill a title's symbol onto the screen
	r.write("~/.claude.json", encode(object{
		"hasCompletedOnboarding": true, "hasSeenAutoDefaultNudge": true, "theme": "dark",
		"customApiKeyResponses": object{"approved": []string{dummyKey[len(dummyKey)-20:]}},
		"projects":              object{r.project: object{"hasTrustDialogAccepted": true}},
	}))
	r.write("~/.claude/settings.json", encode(object{"permissions": object{"defaultMode": "default"}}))
}

func configureCodex(r *rig, modelURL string) {
	r.env = append(r.env, "MOCK_API_KEY="+dummyKey)
	r.write("~/.codex/app-server-daemon/settings.json", encode(object{"updater": object{"autoUpdateEnabled": false}}))
	r.write("~/.codex/config.toml", fmt.Sprintf(`model = "mock-model"
model_provider = "mock"
check_for_update_on_startup = false
cli_auth_credentials_store = "file"
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel = { exporter = "none", metrics_exporter = "none" }
# The scratch home is under /tmp, and a real sandbox cannot write there.
sandbox_workspace_write.exclude_slash_tmp = true

[features]
plugins = false
apps = false
remote_plugin = false
daemon_updates = false
in_app_updates = false
api_key_model_discovery = false
tool_suggest = false

[model_providers.mock]
name = "mock"
base_url = "%s/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0

[projects.%q]
trust_level = "trusted"
`, modelURL, r.project))
}

func configureGemini(r *rig, modelURL string) {
	r.env = append(r.env, "GEMINI_API_KEY="+dummyKey, "GOOGLE_GEMINI_BASE_URL="+modelURL)
	r.write("~/.gemini/settings.json", encode(object{
		"model":     object{"name": "gemini-2.5-pro"},
		"security":  object{"auth": object{"selectedType": "gemini-api-key"}, "folderTrust": object{"enabled": false}},
		"general":   object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
		"privacy":   object{"usageStatisticsEnabled": false},
		"telemetry": object{"enabled": false},
	}))
}

// trustCodexHooks does what a person does in /hooks, with the hashes that Codex itself gives.
func (r *rig) trustCodexHooks() {
	r.t.Helper()
	config := []byte(r.read("~/.codex/config.toml"))
	for _, hook := range r.listCodexHooks() {
		if hook.TrustStatus == "untrusted" {
			own, ofPlugin, inPlugin := strings.Cut(hook.CurrentHash, "/")
			config = fmt.Appendf(config, "\n[hooks.state.%q]\ntrusted_hash = %q\n", hook.Key, own)
			if inPlugin {
				config = fmt.Appendf(config, "trusted_content_hash = %q\n", ofPlugin)
			}
		}
	}
	r.write("~/.codex/config.toml", string(config))
}

type codexHook struct{ Key, CurrentHash, TrustStatus string }

func (r *rig) listCodexHooks() []codexHook {
	r.t.Helper()
	server := r.command(codex.path(), "app-server")
	requests, err := server.StdinPipe()
	must(r.t, err)
	output, err := server.StdoutPipe()
	must(r.t, err)
	must(r.t, server.Start())
	defer func() { _, _ = requests.Close(), server.Wait() }()

	var answer struct {
		ID     int
		Result struct{ Data []struct{ Hooks []codexHook } }
	}
	answers := json.NewDecoder(output)
	for i, request := range []object{
		{"id": 1, "method": "initialize", "params": object{"clientInfo": object{"name": "test", "version": "0"}}},
		{"id": 2, "method": "hooks/list", "params": object{"cwds": []string{r.project}}},
	} {
		fmt.Fprintln(requests, encode(request))
		for answer.ID != i+1 {
			must(r.t, answers.Decode(&answer))
		}
	}
	if len(answer.Result.Data) == 0 {
		r.t.Fatal("Codex lists no hooks")
	}
	return answer.Result.Data[0].Hooks
}
