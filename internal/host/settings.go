package host

import (
	"errors"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/jsonedit"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Hooks is how a host's files register a hook.
type Hooks struct {
	// File holds the user's, in the host's folder. Project are a project's files, each overriding those before it.
	File    string
	Project []string
	// Strict is true if the host refuses comments and trailing commas, and Unmarked if it refuses a byte-order mark too.
	Strict, Unmarked bool
	// Shape is what a Strict host demands of the file, besides the CommonShape.
	Shape Shape
	// Flat hosts list their hooks straight under the event, with no groups, beside a "version".
	Flat bool
	// Keys are what an entry has besides its command and timeout.
	Keys []Key
	// Denies is true if a hook that fails, or whose program is missing, denies a tool call.
	Denies bool
	// Relay is set for a host that loads JavaScript and runs no commands. File is then that script, and ours alone.
	Relay *string
	// Args is true if an entry can have its arguments apart, and then needs no shell.
	Args bool
	// Unit is that of an entry's timeout, and Timeout its key, if that is not "timeout".
	Timeout string
	Unit    time.Duration
	// Next is what is left for the person to do after an install.
	Next string
	// Trust is how the person lets hooks run, in a host that asks for that.
	Trust string
}

// Key is a member of a hook's entry. With a GOOS it is written on that system only.
type Key struct{ Name, Value, GOOS string }

// Launcher is the script that our plugin's hooks run. The Node plugin has our name, and not that.
const Launcher = ".claude-plugin/launch.sh"

// Scope is the kind of place that a file of settings is in.
type Scope string

// The scopes.
const (
	InUser    Scope = "user"
	InProject Scope = "project"
	InPlugin  Scope = "plugin"
)

// File is one file of settings.
type File struct {
	Scope Scope
	Path  string
	// Plugin is NAME@MARKETPLACE, in that scope.
	Plugin string
	Root   store.Value
}

// Entry is the place of a hook in a file.
type Entry struct {
	Event        string
	Group, Index int
}

// Settings is what a host's files say of hooks.
type Settings struct {
	// Files are those that may hold ours: the user's, then the project's, then our plugins'.
	Files []File
	// Problems are the files that could not be read.
	Problems []error
	// Plugins are all that the files list under our name, as NAME@MARKETPLACE, and whether each is on.
	Plugins map[string]bool
	// TurnOn says how to turn hooks on again, if they are all off.
	TurnOn string
	// Trust is nil unless the host runs only the hooks that the person has trusted. It returns the host's record of that, if any.
	Trust func(File, Entry) string
	// TrustFolder says how to trust the session's folder, if the host runs no hooks there for lack of that.
	TrustFolder string
}

// Settings reads them for a session in env's folder. It is cheap enough for every start.
func (h *Host) Settings(env *project.Env) Settings {
	if h.Read != nil {
		return h.Read(h, env)
	}
	return h.ReadFiles(env, h.HookArguments())
}

// UserFile returns the user's file of hooks.
func (h *Host) UserFile(env *project.Env) string { return project.Under(h.Folder(env), h.Hooks.File) }

// ReadFiles is the one reader of a host's JSON settings. Given a word, it does not parse a file that lacks it.
func (h *Host) ReadFiles(env *project.Env, word string) (s Settings) {
	s.read(h, File{Scope: InUser, Path: h.UserFile(env)}, word)
	if checkout, ok := env.Project(); ok {
		for _, name := range h.Hooks.Project {
			if path, err := checkout.Resolve(name); s.Note(err) {
				s.read(h, File{Scope: InProject, Path: path}, word)
			}
		}
	}
	return s
}

func (s *Settings) read(h *Host, file File, word string) bool {
	var err error
	if file.Root, err = h.ReadFile(file.Path, word); !s.Note(err) || file.Root == "" {
		return false
	}
	s.Files = append(s.Files, file)
	return true
}

// ReadFile returns the object in one of the host's files, or nothing if the file is blank or lacks the word.
func (h *Host) ReadFile(path, word string) (store.Value, error) {
	text, err := store.ReadText(path, store.MaxConfig)
	if h.Hooks.Relay != nil && filepath.Ext(path) == ".js" {
		return h.relayed(text), err
	}
	if err != nil || strings.TrimSpace(text) == "" || !strings.Contains(text, word) {
		return "", err
	}
	root, err := store.ParseFile(path, []byte(text))
	if err != nil && !h.Hooks.Strict {
		var doc *jsonedit.Document
		if doc, err = jsonedit.Parse(path, []byte(text)); err == nil {
			root = doc.Root().Plain()
		}
	}
	if err == nil && !root.IsObject() {
		return "", &store.FileError{Path: path, Err: errors.New("not a JSON object")}
	}
	return root, err
}

// Note keeps a problem, and reports whether all went well.
func (s *Settings) Note(err error) bool {
	if err != nil && !store.Missing(err) {
		s.Problems = append(s.Problems, err)
	}
	return err == nil
}

// NotePlugin takes in a plugin that the settings list, if it has our name.
func (s *Settings) NotePlugin(id string, on bool) {
	if marketplace, ok := strings.CutPrefix(id, self.Name+"@"); ok && filepath.IsLocal(marketplace) {
		if s.Plugins == nil {
			s.Plugins = map[string]bool{}
		}
		s.Plugins[id] = on
	}
}

// ReadPlugins adds the hooks of each plugin that is on, from the first of its copies that is ours.
func (s *Settings) ReadPlugins(h *Host, copies func(id string) []string) {
	for _, id := range slices.Sorted(maps.Keys(s.Plugins)) {
		if !s.Plugins[id] {
			continue
		}
		for _, root := range copies(id) {
			if s.read(h, File{Scope: InPlugin, Path: project.Under(root, h.PluginHooks()), Plugin: id}, pluginMark(root)) {
				break
			}
		}
	}
}

// pluginMark is in the hooks of our plugin at root. That of a release carries the program, and needs no launcher.
func pluginMark(root string) string {
	if _, err := os.Stat(project.Under(root, "bin")); err == nil {
		return "/bin/" + self.Name
	}
	return Launcher
}

// PluginHooks is where our plugin has its hooks for the host.
func (h *Host) PluginHooks() string { return "." + h.Name + "-plugin/hooks.json" }

// Commands yields the place and the command of every hook in a file, whoever's it is.
func (h *Host) Commands(root store.Value) iter.Seq2[Entry, string] {
	return func(yield func(Entry, string) bool) {
		for event, groups := range root.Get("hooks").Members() {
			for g, group := range listed(groups) {
				entries := []store.Value{group}
				if !h.Hooks.Flat {
					entries = listed(group.Get("hooks"))
				}
				for i, entry := range entries {
					if !yield(Entry{event, g, i}, h.CommandOf(entry)) {
						return
					}
				}
			}
		}
	}
}

// listed returns an array's items, and none for anything else.
func listed(array store.Value) []store.Value {
	if !array.IsArray() {
		return nil
	}
	return slices.Collect(array.Items())
}
