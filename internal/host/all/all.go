// Package all lists the hosts.
package all

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/claude"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/codex"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/copilot"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/cursor"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/gemini"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/opencode"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/pi"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/qwen"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Hosts are those that we support, the most used first.
var Hosts = []*host.Host{
	&claude.Host,
	&codex.Host,
	&gemini.Host,
	&cursor.Host,
	&opencode.Host,
	&copilot.Host,
	&qwen.Host,
	&pi.Host,
}

// Lookup returns the host of that name.
func Lookup(name string) (*host.Host, bool) {
	for _, h := range Hosts {
		if h.Name == name {
			return h, true
		}
	}
	return nil, false
}

// Named is Lookup for a name that was stored, or given by a caller. One that we do not know is a host with no parts.
func Named(name string) *host.Host {
	if h, ok := Lookup(name); ok {
		return h
	}
	return &host.Host{Name: name, Title: name}
}

// Call returns how the model's shell calls this program, in env's host.
func Call(env *project.Env) string { return Named(env.Host).ModelCall(env.Program, runtime.GOOS) }

// Names returns the hosts' names.
func Names() []string { return each(func(h *host.Host) string { return h.Name }) }

// Titles returns what people call the hosts.
func Titles() []string { return each(func(h *host.Host) string { return h.Title }) }

func each(word func(*host.Host) string) []string {
	words := make([]string, len(Hosts))
	for i, h := range Hosts {
		words[i] = word(h)
	}
	return words
}

// Parse reads what was given to the hook that is registered with a host, whichever host it was that ran it.
func Parse(registered *host.Host, raw []byte, dir string, getenv func(string) string) host.Event {
	payload, _ := store.ParseValue(raw) // what is no JSON object says nothing
	for _, h := range Hosts {
		if h != registered && h.Recognises != nil && h.Recognises(registered.Name, payload, getenv) {
			return h.Parse(payload, dir, getenv)
		}
	}
	return registered.Parse(payload, dir, getenv)
}

// Surrounding returns the sessions whose shell runs this process. There are several where one agent runs another.
func Surrounding(getenv func(string) string) (sessions []host.Live) {
	for _, h := range Hosts {
		if h.Shell == nil {
			continue
		}
		if id, version := h.Shell(getenv); id != "" || version != "" {
			sessions = append(sessions, host.Live{Host: h.Name, SessionID: id, Version: version})
		}
	}
	return sessions
}

// CountMemoryFiles counts the Markdown files that the hosts' own memories have for the project.
func CountMemoryFiles(env *project.Env) (count int) {
	for _, h := range Hosts {
		if h.Memory == nil {
			continue
		}
		for _, folder := range h.Memory(h, env) {
			entries, err := os.ReadDir(folder)
			for _, entry := range entries {
				if entry.Type().IsRegular() && strings.EqualFold(filepath.Ext(entry.Name()), ".md") {
					count++
				}
			}
			if err == nil {
				break
			}
		}
	}
	return count
}
