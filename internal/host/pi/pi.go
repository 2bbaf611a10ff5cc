// Package pi is the Pi coding agent.
package pi

import (
	_ "embed"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

//go:embed extension.js
var extension string

// Host is Pi. Another extension's notice can replace ours unseen, so it asks nothing.
var Host = host.Host{
	Name: "pi", Title: "Pi", // "pi" on PATH may well be another program
	Home: host.Home{Variable: "PI_CODING_AGENT_DIR", Default: ".pi/agent"},
	Events: []host.On{
		{Name: "session_start", Kind: host.Start},
		{Name: "session_compact", Kind: host.Start},
		{Name: "before_agent_start", Kind: host.Prompt},
		{Name: "tool_call", Kind: host.BeforeTool},
		{Name: "tool_result", Kind: host.AfterTool},
		{Name: "agent_settled", Kind: host.Stop},
		{Name: "session_shutdown", Kind: host.End},
	},
	Banner: "at launch", Inspect: inspect, Answer: host.RelayAnswer,
	Hears: []host.Kind{host.Start, host.Prompt, host.AfterTool},
	Tools: host.Tools{
		Reads: []string{"read", "grep", "find", "ls"}, Edits: []string{"write", "edit"}, Shell: []string{"bash", "powershell"}, PathKey: "path",
	},
	Shell:     func(getenv func(string) string) (string, string) { return getenv("PI_SESSION_ID"), "" },
	Variables: host.Variables{Overrides: []string{".pi/settings.json"}},
	Hooks: host.Hooks{
		File: "extensions/" + self.Name + ".js", Relay: &extension, Flat: true,
		Next: "start a new session; the banner shows at once",
	},
	Life:   host.Life{Single: true, StopsOnFailure: true, Evidence: evidence},
	Server: &server, Transcripts: &transcripts,
}

var server = host.Server{
	File:  func(h *host.Host, env *project.Env) string { return project.Under(h.Folder(env), "mcp.json") },
	Entry: func(program string) string { return host.CommonEntry(program, `"exposure":"direct"`) }, // or only scripts reach it
	Key:   "mcpServers", Unasked: true, Prefix: "mcp__session_orchestrator__", Client: "pi",
}

func inspect(e *host.Event, payload store.Value, _ func(string) string) {
	var mode string
	var aborted, failed bool
	_ = store.Fields{ // a key whose type Pi has changed stays empty
		"ctx": store.Fields{"mode": &mode, "cwd": &e.Dir, "model": &e.Model, "sessionId": &e.SessionID, "sessionFile": &e.Transcript},
		"event": store.Fields{
			"reason": &e.Detail, "prompt": &e.Prompt, "aborted": &aborted,
			"toolName": &e.Tool.Name, "input": &e.Tool.Input, "content": &e.Tool.Response, "isError": &failed,
		},
	}.Decode(payload)
	e.Attended, e.Unrecorded = mode == "tui", e.Transcript == ""
	_, e.Prompt = typedIn(e.Prompt)
	if e.Detail == "new" {
		e.Detail = string(host.Clear)
	}
	_, begun := transcript.File(e.Transcript) // Pi writes it with the first message
	switch {
	case e.Detail == "reload" && (e.Kind == host.End || begun): // the session goes on, and its model has had the start
		e.Kind = ""
	case e.Kind == host.Start:
		e.Source = sourceOf(e, begun)
	case aborted:
		e.Kind = host.Interrupt
	case e.Kind == host.AfterTool && isShell(e.Tool.Name):
		e.Tool.Outcome, e.Tool.Output = outcome(transcript.TextOf(e.Tool.Response), failed)
	case failed:
		e.Kind = host.ToolFailed
	}
}

// sourceOf goes by the transcript too, since Pi calls --continue a start-up.
func sourceOf(e *host.Event, begun bool) host.Source {
	switch {
	case e.Name == "session_compact":
		return host.Compact
	case e.Detail == string(host.Clear):
		return host.Clear
	case begun, e.Detail == "resume", e.Detail == "fork":
		return host.Resume
	}
	return host.Startup
}

// evidence tells a turn that failed, which settles like any other.
func evidence(trail host.Trail) host.State {
	for row := range trail.Rows {
		if message := row.Get("message"); message.IsObject() {
			if trail.State.InTurn() && message.Get("stopReason").Text() == "error" {
				return host.Failed
			}
			break
		}
	}
	return ""
}
