package host

import (
	"path/filepath"
	"runtime"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// The tools of our MCP server. Nothing that they do is beyond undoing, so all are approved.
const (
	RememberTool = "remember"
	RecallTool   = "recall"
	ReviseTool   = "revise"
	SessionsTool = "search_sessions"
)

// ServerTools lists them.
var ServerTools = []string{RememberTool, RecallTool, ReviseTool, SessionsTool}

// ServerArgument is the command that runs the server.
const ServerArgument = "mcp"

// PluginsServe is false where a plugin without a binary of its own cannot start the server, which takes /bin/sh.
const PluginsServe = runtime.GOOS != "windows"

// MaxServerFile is the limit of a file of servers, in which a host may keep its history too.
const MaxServerFile = 64 << 20

// Server is how a host is told of our MCP server, and lets its model use the tools unasked.
type Server struct {
	// File returns the user's file of servers. It is JSON, or TOML if its name says so.
	File func(*Host, *project.Env) string
	// Key is the object or table in it that has each server under its name.
	Key string
	// Entry returns ours: a JSON object, or the lines of a TOML table. Its "command" is program, or a list that starts with it.
	Entry func(program string) string
	// Unasked is true if the entry is all that it takes for the tools to run without a question.
	Unasked bool
	// Approvals are what else it takes.
	Approvals []Rules

	// Prefix stands before a tool's name when the model calls it, and PluginPrefix where our plugin brought the server.
	Prefix, PluginPrefix string
	// Plugin is a variable that our plugin's hooks have, in a host where it brings the server.
	Plugin string
	// Client is the start of the name that the host gives itself to a server.
	Client string
	// Caller returns what a call's _meta or the server's environment tells of the session, in this host's own way.
	Caller func(meta store.Value, getenv func(string) string) Caller
}

// Rules approve each of the tools, in one file.
type Rules struct {
	// File is in the host's folder.
	File string
	// List is the keys of the JSON list that takes the rules. Without any, the rules are a file of our own.
	List []string
	// Rule has %s for the tool.
	Rule string
	// IfPresent leaves a file alone that has no such list, where making one would replace the person's other choices.
	IfPresent bool
}

// Caller is the session that calls a tool. Any of it may be empty.
type Caller struct {
	SessionID string
	// Folders are where it works. Fallback is taken only if the server was not started in a project.
	Folders  []string
	Fallback string
}

// CommonEntry is the Entry that most hosts take, with any more members, each as "key":value.
func CommonEntry(program string, more ...string) string {
	members := []string{`"command":` + string(store.Quote(program)), `"args":["` + ServerArgument + `"]`}
	return "{" + strings.Join(append(members, more...), ",") + "}"
}

// ServerTable is the header of our entry in a TOML file, or empty if the file is JSON.
func (h *Host) ServerTable(env *project.Env) string {
	if filepath.Ext(h.Server.File(h, env)) != ".toml" {
		return ""
	}
	return "[" + h.Server.Key + "." + self.Name + "]"
}

// Servers returns the object with the user's servers, if it is in a JSON file that has the word.
func (h *Host) Servers(env *project.Env, word string) store.Value {
	if h.Server == nil {
		return ""
	}
	root, _ := h.ReadFile(h.Server.File(h, env), word) // the host itself tells of a file that it cannot read
	return root.Get(h.Server.Key)
}

// ToolName returns what the model of a session calls one of our tools, if it has them.
func (h *Host) ToolName(env *project.Env, tool string) (name string, ok bool) {
	switch s := h.Server; {
	case s == nil:
		return "", false
	case s.Plugin != "" && env.Getenv(s.Plugin) != "" && (PluginsServe || !h.registersServer(env)):
		return s.PluginPrefix + tool, true
	default:
		return s.Prefix + tool, h.registersServer(env)
	}
}

// registersServer runs at every start, so it searches for our name as a key, and parses nothing.
func (h *Host) registersServer(env *project.Env) bool {
	text, _ := store.ReadText(h.Server.File(h, env), MaxServerFile)
	if table := h.ServerTable(env); table != "" {
		return strings.Contains("\n"+text, "\n"+table)
	}
	const name = `"` + self.Name + `"`
	for {
		var found bool
		if _, text, found = strings.Cut(text, name); !found {
			return false
		}
		if entry, _, _ := strings.Cut(text, "}"); strings.HasPrefix(strings.TrimSpace(entry), ":") && strings.Contains(entry, `"`+ServerArgument+`"`) {
			return true
		}
	}
}
