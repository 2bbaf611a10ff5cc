//go:build clients && linux

package clients

// These clients speak Chat Completions.
var (
	opencode = client{
		name: "opencode", configure: configureOpenCode, ready: "Ask anything", quit: "/exit", shell: shellTool("bash"),
		headless: func(prompt string) []string { return []string{"run", prompt} },
	}
	copilot = client{
		name: "copilot", configure: configureCopilot, ready: "mock-model", quit: "/exit", shell: shellTool("bash"),
		headless: func(prompt string) []string { return []string{"--allow-all-tools", "--allow-all-paths", "-p", prompt} },
	}
	qwen = client{
		name: "qwen", configure: configureQwen, interactive: []string{"--approval-mode=default"}, ready: "Type your message", quit: "/quit", shell: shellTool("run_shell_command"),
		headless: func(prompt string) []string { return []string{"--approval-mode=yolo", "-p", prompt} },
	}
	pi = client{
		name: "pi", configure: configurePi, ready: "mock-model", quit: "/quit", shell: shellTool("bash"),
		headless: func(prompt string) []string { return []string{"-p", prompt} },
	}
)

func everyClient() []client { return []client{claude, opencode, codex, copilot, gemini, qwen, pi} }

func shellTool(name string) func(string) turn {
	return func(command string) turn {
		return turn{tool: name, input: object{"command": command, "description": "Run it"}}
	}
}

func configureOpenCode(r *rig, modelURL string) {
	r.env = append(r.env, "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
		"OPENCODE_DISABLE_TERMINAL_TITLE=1", "npm_config_offline=true") // with a plugin it runs npm, and would wait for the network
	r.write("~/.config/opencode/opencode.json", encode(object{"model": "mock/mock-model", "provider": object{"mock": object{
		"npm": "@ai-sdk/openai-compatible", "options": object{"baseURL": modelURL + "/v1", "apiKey": dummyKey}, "models": object{"mock-model": object{}},
	}}}))
}

func configureCopilot(r *rig, modelURL string) {
	r.env = append(r.env, "COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL="+modelURL+"/v1", "COPILOT_MODEL=mock-model")
	r.write("~/.copilot/config.json", encode(object{"trustedFolders": []string{r.project}}))
}

func configureQwen(r *rig, modelURL string) {
	r.write("~/.qwen/.env", "OPENAI_BASE_URL="+modelURL+"/v1\nOPENAI_API_KEY="+dummyKey+"\nOPENAI_MODEL=mock-model\n") // other clients would take these too
	r.write("~/.qwen/settings.json", encode(object{
		"security": object{"auth": object{"selectedType": "openai"}},
		"general":  object{"enableAutoUpdate": false},
		"privacy":  object{"usageStatisticsEnabled": false},
		"memory":   object{"enableManagedAutoMemory": false, "enableManagedAutoDream": false},
		"ui":       object{"hideWindowTitle": true, "enableFollowupSuggestions": false},
	}))
}

func configurePi(r *rig, modelURL string) {
	r.env = append(r.env, "PI_OFFLINE=1")
	r.write("~/.pi/agent/models.json", encode(object{"providers": object{"mock": object{
		"baseUrl": modelURL + "/v1", "api": "openai-completions", "apiKey": dummyKey, "models": []object{{"id": "mock-model"}},
	}}}))
	r.write("~/.pi/agent/settings.json", encode(object{"defaultProvider": "mock", "defaultModel": "mock-model"}))
}
