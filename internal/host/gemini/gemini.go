// Package gemini is Gemini CLI.
package gemini

import (
	"os"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
)

// Host is Gemini CLI. It gives no sign that a person is there, so it asks nothing.
var Host = host.Host{
	Name: "gemini", Title: "Gemini CLI", Programs: []string{"gemini"},
	Home:   host.Home{Variable: "GEMINI_CLI_HOME", Below: ".gemini"},
	Server: &server, Notes: &notes,
	Events: []host.On{
		{Name: "SessionStart", Kind: host.Start},
		{Name: "BeforeAgent", Kind: host.Prompt},
		{Name: "BeforeTool", Kind: host.BeforeTool},
		{Name: "Notification", Kind: host.Notification},
		{Name: "AfterTool", Kind: host.AfterTool},
		{Name: "AfterAgent", Kind: host.Stop},
		{Name: "SessionEnd", Kind: host.End},
	},
	Banner: "at launch", Inspect: inspect, Answer: answer,
	Hears: []host.Kind{host.Start, host.Prompt, host.AfterTool},
	Tools: host.Tools{
		Reads: []string{
			"read_file", "read_many_files", "list_directory", "glob", "grep_search", "search_file_content",
			"web_fetch", "google_web_search", "write_todos", "ask_user",
		},
		Edits: []string{"write_file", "replace"}, Shell: []string{"run_shell_command"}, Skill: []string{"activate_skill"},
		Asks: []string{"ask_user"},
	},
	Shell: func(getenv func(string) string) (string, string) { return getenv("GEMINI_SESSION_ID"), "" },
	Variables: host.Variables{
		ProjectDir: "GEMINI_PROJECT_DIR", Overrides: []string{".gemini/settings.json"}, Defaults: []string{".gemini/.env", ".env"},
		Filters: []string{"environmentVariableRedaction", "GITHUB_SHA", "SURFACE"}, // with either variable it keeps back all but a few
	},
	Hooks: host.Hooks{
		File: "settings.json", Project: []string{".gemini/settings.json"}, Unit: time.Millisecond,
		Keys: []host.Key{{Name: "name", Value: self.Name}}, // it signs each message with the name, or else the whole command
		Next: "start a new session; the banner shows at once",
	},
	Read: readSettings, Quote: host.Unexpanded, PowerShell: true, Transcripts: &transcripts,
	Life: host.Life{Single: true, KeepsContext: true, StopsOnFailure: true, Slot: true, Evidence: evidence},
}

func inspect(event *host.Event, payload store.Value, _ func(string) string) {
	event.Prompt = typedIn(event.Prompt) // the first comes with the start hooks' context before it, ours included
	switch tool := &event.Tool; {
	case event.Kind == host.Start:
		// After /clear it throws the start's context away.
		event.Deaf = event.SessionID != "" && (event.Source == host.Clear || recorded(event.Transcript))
	case event.Kind == host.Stop:
		event.Answer = payload.Get("prompt_response").Text()
	case event.Kind == host.AfterTool && tool.Name == "run_shell_command" && tool.Input.Get("is_background") != "true":
		tool.Outcome, tool.Output = outcome(transcript.TextOf(tool.Response.Get("llmContent")))
		tool.In = tool.Input.Get("dir_path").Text()
	}
}

// recorded reports whether a session can be resumed. Its start's context then has to wait for the first prompt, and
// follow it. A headless run would put it before the prompt, and a resume drops every message that starts with context.
func recorded(transcript string) bool {
	_, err := os.Stat(transcript)
	return err == nil
}

func answer(event host.Event, reply host.Reply) string {
	if event.Kind == host.BeforeTool && reply.Refusal != "" {
		return host.Line(store.Fields{"systemMessage": &reply.Message, "decision": new("deny"), "reason": &reply.Refusal})
	}
	return host.CommonAnswer(event, reply)
}

// evidence returns how the latest turn ended, if it was cut short.
// After Esc or a denial, Gemini CLI takes the turn back out of its history.
func evidence(trail host.Trail) host.State {
	if trail.State == host.Failed {
		return ""
	}
	for row := range trail.Rows {
		switch kind := row.Get("type").Text(); {
		case row.Get("$rewindTo").Text() != "", len(row.Get("$patch").Get("removeIds").Texts()) > 0:
			return host.Idle
		case kind == "error" && strings.HasPrefix(host.LastText(row.Get("content")), "[API Error"):
			return host.Failed
		case kind == "user", kind == "gemini":
			return ""
		}
	}
	return ""
}
