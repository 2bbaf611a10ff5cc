// Package opencode is OpenCode.
package opencode

import (
	"cmp"
	_ "embed"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

//go:embed plugin.js
var plugin string

// Host is OpenCode. A toast vanishes, so it asks nothing.
var Host = host.Host{
	Name: "opencode", Title: "OpenCode", Programs: []string{"opencode"},
	Home: host.Home{Variable: "XDG_CONFIG_HOME", Default: ".config", Below: "opencode"},
	Events: []host.On{
		{Name: "session.created", Kind: host.Start},
		{Name: "session.resumed", Kind: host.Start},
		{Name: "session.compacted", Kind: host.Start},
		{Name: "chat.message", Kind: host.Prompt},
		{Name: "tool.execute.before", Kind: host.BeforeTool},
		{Name: "permission.asked", Kind: host.Permission},
		{Name: "question.asked", Kind: host.Permission},
		{Name: "permission.replied", Kind: host.AfterTool},
		{Name: "tool.execute.after", Kind: host.AfterTool},
		{Name: "session.idle", Kind: host.Stop},
		{Name: "session.deleted", Kind: host.End},
		{Name: "dispose", Kind: host.End},
	},
	Banner: "after the first prompt, as a toast", Inspect: inspect, Answer: host.RelayAnswer,
	Hears: []host.Kind{host.Start, host.Prompt, host.AfterTool},
	Tools: host.Tools{
		Reads: []string{"read", "glob", "grep", "list", "lsp", "task", "todoread", "todowrite", "webfetch", "websearch", "question"},
		Edits: []string{"write", "edit", "multiedit"}, Shell: []string{"bash"}, Skill: []string{"skill"}, PathKey: "filePath",
	},
	Variables: host.Variables{Defaults: []string{ // its runtime, Bun, can load them all
		".env", ".env.local", ".env.development", ".env.development.local", ".env.production", ".env.production.local", ".env.test", ".env.test.local",
	}},
	Hooks: host.Hooks{
		File: "plugins/" + self.Name + ".js", Relay: &plugin, Flat: true,
		Next: "restart OpenCode, which runs npm once for any plugin; the banner follows the first prompt",
	},
	Server: &server, Transcripts: &transcripts,
}

var server = host.Server{
	File: func(h *host.Host, env *project.Env) string { return project.Under(h.Folder(env), "opencode.json") },
	Entry: func(program string) string {
		return `{"type":"local","command":[` + string(store.Quote(program)) + `,"` + host.ServerArgument + `"]}`
	},
	Key: "mcp", Unasked: true, Prefix: self.Name + "_", Client: "opencode",
}

func inspect(e *host.Event, payload store.Value, _ func(string) string) {
	var info, last, properties, input, output store.Value
	_ = store.Fields{ // a Value takes any type
		"info": &info, "last": &last, "event": store.Fields{"properties": &properties}, "input": &input, "output": &output,
	}.Decode(payload)
	info = cmp.Or(info, properties.Get("info"))
	e.SessionID = cmp.Or(e.SessionID, cmp.Or(input, properties).Get("sessionID").Text())
	e.Dir, e.Version = cmp.Or(e.Dir, info.Get("directory").Text()), info.Get("version").Text()
	if parent := info.Get("parentID").Text(); parent != "" {
		if e.SessionID, e.AgentID = parent, e.SessionID; e.Kind == host.Start || e.Kind == host.End {
			e.Kind = ""
		}
	}
	switch e.Kind {
	case host.Start:
		e.Source, e.Model = sourceOf(e.Name), info.Get("model").Get("id").Text()
	case host.Prompt:
		e.Model = output.Get("message").Get("model").Get("modelID").Text()
		for part := range output.Get("parts").Items() {
			e.Prompt = strings.TrimSpace(e.Prompt + "\n" + typedIn(part))
		}
	case host.BeforeTool:
		e.Tool = toolOf(input.Get("tool").Text(), output.Get("args"), "")
	case host.AfterTool:
		e.Tool = toolOf(input.Get("tool").Text(), input.Get("args"), output)
	case host.End:
		e.Deleted = e.Name == "session.deleted"
	case host.Permission:
		e.Tool.Name = properties.Get("permission").Text()
	case host.Stop:
		e.Answer = last.Get("text").Text()
		e.Kind, e.Detail = endOfTurn(last.Get("error"))
	default:
	}
}

func sourceOf(event string) host.Source {
	switch event {
	case "session.resumed":
		return host.Resume
	case "session.compacted":
		return host.Compact
	}
	return host.Startup
}

func endOfTurn(failure store.Value) (_ host.Kind, cause string) {
	switch name := failure.Get("name").Text(); {
	case name == "":
		return host.Stop, ""
	case name == "MessageAbortedError":
		return host.Interrupt, ""
	case failure.Get("data").Get("statusCode") == "429":
		return host.StopFailed, "rate_limit"
	default:
		return host.StopFailed, name
	}
}

// typedIn returns the person's words in a part of their message. `opencode run` puts those with a space in quotes.
func typedIn(part store.Value) string {
	if part.Get("type").Text() != "text" || part.Get("synthetic") == "true" || part.Get("ignored") == "true" {
		return ""
	}
	text := part.Get("text").Text()
	if len(text) > 2 && text[0] == '"' && text[len(text)-1] == '"' {
		if inner := text[1 : len(text)-1]; strings.Count(inner, `"`) == strings.Count(inner, `\"`) {
			text = strings.ReplaceAll(inner, `\"`, `"`)
		}
	}
	return transcript.Typed(text)
}

// toolOf takes a call's result, if it has one, as both a callback and the database have it.
func toolOf(name string, arguments, result store.Value) host.Tool {
	tool := host.Tool{Name: name, Input: arguments, Response: result}
	switch name {
	case "bash":
		tool.In = arguments.Get("workdir").Text()
		tool.Outcome, tool.Output = transcript.OutcomeOf(string(result.Get("metadata").Get("exit"))), result.Get("metadata").Get("output").Text()
	case "apply_patch", "patch":
		tool.Input = store.Fields{"command": new(arguments.Get("patchText"))}.Encode()
	}
	return tool
}
