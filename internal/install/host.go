// Package install puts our hooks and skills into each host's user settings, takes
// them out again, and finds where a host has our hooks registered.
package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Host is a coding agent, as far as its settings go.
type Host struct {
	// Name is the argument of the hook command, and Title what people call it.
	Name, Title string
	// Events are those that we register for, by the host's names. The first is the start.
	Events []string
	// Folder holds the user's settings. It is empty when the home folder is unknown.
	Folder string

	// file holds the hooks, in Folder and in a project's folder of the host's name.
	file string
	// programs give the host away on PATH before it has made its folder.
	programs []string
	// flat hosts list their hooks straight under the event, with no groups.
	flat bool
	// perSecond is how many of the host's units of time make a second.
	perSecond int
	// brief events may take three seconds at most.
	brief []string
	// next is what is left for the person to do after an install.
	next string
}

// Hosts returns every host that we support. It touches no disk.
func Hosts(env *project.Env) []Host {
	geminiHome := env.Getenv("GEMINI_CLI_HOME")
	if !filepath.IsAbs(geminiHome) {
		geminiHome = env.Dirs.Home
	}
	return []Host{{
		Name: "claude", Title: "Claude Code", Folder: env.Dirs.Claude, file: "settings.json",
		Events: []string{
			"SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse",
			"PostToolUseFailure", "Notification", "Stop", "StopFailure", "SessionEnd",
		},
		programs: []string{"claude"}, perSecond: 1,
		next: "start a new session; the banner shows at once",
	}, {
		Name: "codex", Title: "Codex", Folder: env.Dirs.Codex, file: "hooks.json",
		Events: []string{
			"SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse",
			"Stop", "Interrupt", "SessionEnd",
		},
		programs: []string{"codex"}, perSecond: 1, brief: []string{"Interrupt", "SessionEnd"},
		next: "in Codex, trust the hooks in /hooks; the banner follows the first prompt",
	}, {
		Name: "gemini", Title: "Gemini CLI", Folder: project.Under(geminiHome, ".gemini"), file: "settings.json",
		Events:   []string{"SessionStart", "BeforeAgent", "BeforeTool", "Notification", "AfterTool", "AfterAgent", "SessionEnd"},
		programs: []string{"gemini"}, perSecond: 1000,
		next: "start a new session; the banner shows at once",
	}, {
		Name: "cursor", Title: "Cursor", Folder: project.Under(env.Dirs.Home, ".cursor"), file: "hooks.json",
		Events:   []string{"sessionStart", "beforeSubmitPrompt", "afterFileEdit", "afterShellExecution", "stop", "sessionEnd"},
		programs: []string{"cursor", "cursor-agent"}, perSecond: 1, flat: true,
		next: "restart Cursor; the model gets the context, but Cursor cannot show the banner",
	}}
}

// Lookup returns the host of that name, in any case.
func Lookup(env *project.Env, name string) (Host, bool) {
	for _, h := range Hosts(env) {
		if strings.EqualFold(h.Name, name) {
			return h, true
		}
	}
	return Host{}, false
}

// Settings returns the user's file of hooks.
func (h Host) Settings() string { return project.Under(h.Folder, h.file) }

// Present reports whether the host seems to be on this machine.
func (h Host) Present() bool {
	if info, err := os.Stat(h.Folder); err == nil && info.IsDir() {
		return true
	}
	return slices.ContainsFunc(h.programs, func(name string) bool {
		_, err := exec.LookPath(name)
		return err == nil
	})
}

// timeout is a little over the hook's own deadline, so that it can still say what was slow.
func (h Host) timeout(event string) int {
	seconds := 10
	switch {
	case event == h.Events[0]:
		seconds = 30
	case slices.Contains(h.brief, event):
		seconds = 3
	}
	return seconds * h.perSecond
}
