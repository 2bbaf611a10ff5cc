package install

import (
	"bytes"
	"errors"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/install/jsonedit"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Scope is the kind of place that holds a registration.
type Scope string

// The scopes.
const (
	User    Scope = "user"
	Project Scope = "project"
	Plugin  Scope = "plugin"
)

// Registration is a file from which a host runs our hooks.
type Registration struct {
	Scope Scope
	File  string
	// Plugin is NAME@MARKETPLACE, in that scope.
	Plugin string
	Hooks  []Hook
}

// Hook is one entry that calls us.
type Hook struct {
	Event string
	// Program is a path, or a bare name to find on PATH. It is empty where only running
	// the command would tell, as in a plugin. In a project's file it is untrusted text.
	Program string
	// Group and Index place the entry under its event, and are how Codex keys its trust.
	Group, Index int
}

// Registrations returns where the host has our hooks, for a session in env's folder. It is
// cheap enough for every start: a file that cannot hold any is not parsed. An error tells
// of the files that could not be read, and the others are still returned.
func (h Host) Registrations(env *project.Env) ([]Registration, error) {
	s := search{Host: h, env: env, enabled: map[string]bool{}}
	s.inSettings(User, h.Settings())
	for _, file := range s.projectFiles() {
		s.inSettings(Project, file)
	}
	s.inPlugins()
	return s.found, errors.Join(s.problems...)
}

// Parsed is a settings file that the caller has read.
type Parsed struct {
	Scope Scope
	File  string
	Root  store.Value
}

// RegistrationsIn is Registrations for a caller that has the settings already, the user's first.
func (h Host) RegistrationsIn(env *project.Env, settings []Parsed) ([]Registration, error) {
	s := search{Host: h, env: env, enabled: map[string]bool{}}
	for _, parsed := range settings {
		s.inParsed(parsed.Scope, parsed.File, parsed.Root)
	}
	s.inPlugins()
	return s.found, errors.Join(s.problems...)
}

// search is one look through a host's files.
type search struct {
	Host
	env *project.Env
	// enabled has each plugin of our name, as the last file to list it left it.
	enabled  map[string]bool
	found    []Registration
	problems []error
}

func (s *search) projectFiles() []string {
	checkout, ok := s.env.Project()
	if !ok {
		return nil
	}
	names := []string{s.file}
	if s.Name == "claude" {
		names = append(names, "settings.local.json")
	}
	var files []string
	for _, name := range names {
		if path, err := checkout.Resolve("." + s.Name + "/" + name); s.note(err) {
			files = append(files, path)
		}
	}
	return files
}

func (s *search) inSettings(scope Scope, file string) {
	s.inParsed(scope, file, s.read(file, s.hookArguments(), self.Name+"@"))
}

func (s *search) inParsed(scope Scope, file string, root store.Value) {
	var plugins, events store.Value
	_ = store.Fields{"enabledPlugins": &plugins, "hooks": &events}.Decode(root) // a Value takes any type
	if s.Name == "claude" {
		for id, on := range plugins.Members() {
			s.noteEnabled(id, on == "true")
		}
	}
	var hooks []Hook
	known := "" // the command of the last of hooks, which most events repeat
	for hook, command := range s.commands(events) {
		if len(hooks) > 0 && command == known {
			hook.Program = hooks[len(hooks)-1].Program
		} else if program, ok := (aliases{s.env.Program}).run(command, s.hookArguments()); ok {
			hook.Program = expandHome(program, command, s.env.Dirs.Home)
		} else if !s.wraps(command) {
			continue
		}
		hooks, known = append(hooks, hook), command
	}
	// A home folder that is kept in git is a project too, with the same file.
	if len(hooks) > 0 && (scope == User || !sameFile(file, s.Settings())) {
		s.found = append(s.found, Registration{Scope: scope, File: file, Hooks: hooks})
	}
}

// read returns a file's root, or nothing if the file has none of the words.
func (s *search) read(file string, words ...string) store.Value {
	text := s.textWith(file, words...)
	if text == nil {
		return ""
	}
	if root, ok := store.ParseValue(text); ok && root.IsObject() {
		return root
	}
	if doc, err := jsonedit.Parse(file, text); s.note(err) { // it may have comments
		return doc.Root().Plain()
	}
	return ""
}

func (s *search) textWith(file string, words ...string) []byte {
	raw, err := store.ReadFile(file, store.MaxConfig)
	s.note(err)
	text, _ := store.Decode(raw)
	for _, word := range words {
		if bytes.Contains(text, []byte(word)) {
			return text
		}
	}
	return nil
}

// note keeps a problem, and reports whether all went well.
func (s *search) note(err error) bool {
	if err != nil && !store.Missing(err) {
		s.problems = append(s.problems, err)
	}
	return err == nil
}

// commands yields the place and the command of every entry in a file's "hooks", whoever's it is.
func (h Host) commands(events store.Value) iter.Seq2[Hook, string] {
	return func(yield func(Hook, string) bool) {
		for event, groups := range events.Members() {
			for g, group := range listed(groups) {
				entries := []store.Value{group}
				if !h.flat {
					entries = listed(group.Get("hooks"))
				}
				for i, entry := range entries {
					if !yield(Hook{Event: event, Group: g, Index: i}, entry.Get("command").Text()) {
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

// expandHome returns the path that the shell will make of program, or "" if that takes a shell.
func expandHome(program, command, home string) string {
	if strings.HasPrefix(command, "'") || strings.HasPrefix(command, "& '") {
		return program
	}
	for _, name := range [...]string{"~/", "$HOME/", "${HOME}/"} {
		if rest, ok := strings.CutPrefix(program, name); ok && !strings.Contains(rest, "$") {
			return project.Under(home, rest)
		}
	}
	if strings.Contains(program, "$") {
		return ""
	}
	return program
}

func sameFile(a, b string) bool {
	a, errA := filepath.EvalSymlinks(a)
	b, errB := filepath.EvalSymlinks(b)
	return errA == nil && errB == nil && a == b
}
