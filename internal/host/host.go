// Package host is the contract between the features and the coding agents that call us. Each package
// below it fills in one Host, and package all lists them. Features ask the value and never compare its name.
package host

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Host is all that sets one coding agent apart. A part that it lacks is zero, and the features skip it.
//
// A Host is a package-level variable that the linker lays out, so it holds no map and calls nothing: it costs nothing at import.
type Host struct {
	// Name is the argument of the hook command, and Title what people call it.
	Name, Title string
	// Programs give the host away on PATH. The first is its command line.
	Programs []string
	// Home is where it keeps the user's settings.
	Home Home
	// Server is how it is told of our MCP server, and Notes the memory that its own model keeps.
	Server *Server
	Notes  *Notes
	// Package is its name on npm, if check tells of newer releases.
	Package string

	// Events are those that we register for. The first is the start.
	Events []On
	// Inspect adds to an event what only this host tells, or tells in its own way.
	Inspect func(event *Event, payload store.Value, getenv func(string) string)
	// Recognises is set for a host that also runs another's hooks. It reports whether a call of that one's hook is this host's.
	Recognises func(registered string, payload store.Value, getenv func(string) string) bool
	// Answer returns what to print for a reply.
	Answer func(Event, Reply) string
	// Hears are the kinds of event at which a reply's Context reaches the model.
	Hears []Kind
	// Banner says when the person sees the banner. It is empty if the host shows no message.
	Banner string
	// ShowsAtStop is true if it shows a message at a stop and at no other event.
	ShowsAtStop bool
	Tools       Tools
	// Asks is how the telemetry question reaches the person.
	Asks Asking
	// Sandboxed is true if its default mode works in a sandbox, where others ask first.
	Sandboxed bool
	// Shell returns what the variables of the model's shell say of the session, if anything.
	Shell     func(getenv func(string) string) (sessionID, version string)
	Variables Variables

	Hooks Hooks
	// Read is set where ReadFiles alone does not give the Settings.
	Read func(*Host, *project.Env) Settings
	// Quote returns how a hook calls program outside Windows, where a plain shell word will not do.
	Quote func(program string) string
	// PowerShell is true if that is its only shell on Windows. Others get a command that Git Bash reads too.
	PowerShell bool
	// StatusLine is true if its settings take a command that prints one.
	StatusLine bool
	// Memory lists where its own memory of the project may be, likeliest first.
	Memory func(*Host, *project.Env) []string

	// Transcripts reads its past sessions. Without it, the hand-over and set-up fixes go by events alone.
	Transcripts *transcript.Reader

	Life Life
}

// Home is a folder of the user's. Variable, if it holds an absolute path, stands in for Default, which is under the home folder.
type Home struct{ Variable, Default, Below string }

// In returns the folder, or nothing when the home folder is unknown.
func (h Home) In(home string, getenv func(string) string) string {
	base := strings.TrimSpace(getenv(h.Variable))
	if !filepath.IsAbs(base) {
		base = project.Under(home, h.Default)
	}
	return project.Under(base, h.Below)
}

// Folder holds the user's settings.
func (h *Host) Folder(env *project.Env) string { return h.Home.In(env.Dirs.Home, env.Getenv) }

// Present reports whether the host seems to be on this machine.
func (h *Host) Present(env *project.Env) bool {
	if info, err := os.Stat(h.Folder(env)); err == nil && info.IsDir() {
		return true
	}
	return slices.ContainsFunc(h.Programs, func(name string) bool {
		_, err := exec.LookPath(name)
		return err == nil
	})
}

// Asking is a way to put the telemetry question. With none, it is not put.
type Asking int

// The ways.
const (
	// InDialog has the model open a dialog, whose events tell that it was shown and what was chosen.
	InDialog Asking = iota + 1
	// InMessage shows a list, and the person types the answer as a prompt.
	InMessage
	// ThroughModel has the model repeat that list, where no message is shown.
	ThroughModel
)

// Live is what a running session reported. Any of it may be empty.
type Live struct {
	Host, SessionID, Version, Model, Effort, PermissionMode string
}
