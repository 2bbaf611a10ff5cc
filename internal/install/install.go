// Package install puts our hooks and skills into each host's user settings, takes
// them out again, and finds where a host has our hooks registered.
package install

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/jsonedit"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
)

// Result is what was done for one host. It is filled as far as the work got, error or not.
type Result struct {
	Name    string   `json:"name"`
	Title   string   `json:"-"`
	Changes []Change `json:"changes"`
	Backup  string   `json:"backup,omitempty"`
	// Backups are those of the files besides the one with the hooks.
	Backups []string `json:"other_backups,omitempty"`
	// Next is what is left for the person to do.
	Next string `json:"next,omitempty"`
	// Steps is Next where that takes several, in order.
	Steps []string `json:"steps,omitempty"`
	// Snippet is the JSON to paste into a settings file that could not be written.
	Snippet string `json:"snippet,omitempty"`
}

// Changed reports whether any file is different now, or would be.
func (r Result) Changed() bool {
	return slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Action != Unchanged && c.Action != Kept })
}

// Declined are the parts of an installation that the person does not want.
type Declined struct {
	// StatusLine is otherwise given to a host that shows one, and has none.
	StatusLine bool
	// Server is the MCP server, and the approval of its tools. One that is there is taken out.
	Server bool
}

// Add installs the hooks, the skills and the MCP server for a host, unless its plugin already brings them.
func (in *Installer) Add(h *host.Host, declined Declined) (Result, error) {
	result := Result{Name: h.Name, Title: h.Title, Changes: []Change{}}
	if h.Hooks.Relay != nil {
		err := in.addRelay(h, !declined.Server, &result)
		return result, err
	}
	s, err := in.openSettings(h)
	if err != nil {
		return result, err
	}
	in.noteTrust(h)
	plugin := in.enabledPlugin(h)
	changes := []Change{{Unchanged, "the plugin's hooks and skills", filepath.Join(h.Folder(in.env), "plugins")}}
	if plugin == "" {
		if changes[0], err = s.installHooks(); err != nil {
			return result, refusal(&store.FileError{Path: s.path, Err: err})
		}
	}
	if h.StatusLine && (!declined.StatusLine || s.hasOwnStatusLine()) {
		changes = append(changes, s.installStatusLine())
	}
	server := &serverEdit{}
	if plugin == "" || declined.Server || !host.PluginsServe {
		server = in.editServer(h, s, !declined.Server)
	}
	if result.Backup, err = in.save(s); err != nil {
		result.Snippet = in.snippet(h, plugin == "", s.hasOwnStatusLine(), server.approves)
		return result, unsaved(err, "add these entries to "+s.path)
	}
	if result.Changes = changes; result.Changed() {
		in.receipt.Settings[s.path] = &s.undo
	}
	result.Next = in.nextStep(s, plugin != "", changes[0].Action)
	if err = server.finish(&result); plugin != "" {
		return result, err
	}
	return result, errors.Join(err, in.eachSkill(h, in.Place, &result))
}

// nextStep is what is left for the person to do after an install, if anything.
func (in *Installer) nextStep(s *settings, hasPlugin bool, hooks Action) string {
	repeated, twice := Repeated(hooksIn(in.env, s.Host, host.File{Root: s.root.Plain()}))
	switch objection := s.Objection(s.path); {
	case objection != nil:
		return fmt.Sprintf("mend %v; until then %s will not read the file, or not all of it, and our hooks may not run", objection, s.Title)
	case twice:
		return fmt.Sprintf("%s calls us twice; remove one of its entries from %s, such as: %s", repeated.Event, s.path, repeated.Command)
	case s.root.Get("disableAllHooks").Kind() == jsonedit.True:
		return "remove disableAllHooks from the settings; no hook runs until then"
	case hasPlugin && s.countHooks(true) > 0:
		return fmt.Sprintf("the settings have our hooks too; take those out with: %s uninstall %s", self.Name, s.Name)
	case hooks != Unchanged:
		return s.Hooks.Next
	}
	return ""
}

// Remove takes out what Add put in.
func (in *Installer) Remove(h *host.Host) (Result, error) {
	result := Result{Name: h.Name, Title: h.Title, Changes: []Change{}}
	if h.Hooks.Relay != nil {
		err := in.removeRelay(h, &result)
		return result, err
	}
	s, err := in.openSettings(h)
	if err != nil {
		return result, err
	}
	var changes []Change
	server := in.editServer(h, s, false)
	if s.track(s.removeHooks) {
		changes = append(changes, Change{Removed, "hooks", s.path})
	}
	if s.track(s.removeStatusLine) {
		changes = append(changes, Change{Removed, "status line", s.path})
	}
	if len(hooksIn(in.env, h, host.File{Root: s.root.Plain()})) > 0 {
		changes = append(changes, Change{Kept, "your own command, which still calls our hook", s.path})
	}
	if result.Backup, err = in.save(s); err != nil {
		return result, unsaved(err, "take the entries that call "+self.Name+" out of "+s.path)
	}
	result.Changes = append(result.Changes, changes...)
	delete(in.receipt.Settings, s.path)
	if plugin := in.enabledPlugin(h); plugin != "" {
		result.Next = fmt.Sprintf("the plugin %s still runs our hooks; remove it in %s if you want none", plugin, h.Title)
	}
	err = errors.Join(server.finish(&result), in.eachSkill(h, in.Clear, &result))
	result.Changes = slices.DeleteFunc(result.Changes, func(c Change) bool { return c.Action == Unchanged })
	return result, err
}

func unsaved(err error, byHand string) error {
	return &term.Problem{What: err.Error(), Next: "mend that and run this again, or " + byHand + " yourself", Err: err}
}

func (s *settings) installHooks() (change Change, err error) {
	action := Added
	if s.countHooks(true) > 0 {
		action = Updated
	}
	if !s.track(func() { err = s.addHooks() }) {
		action = Unchanged
	}
	return Change{action, "hooks", s.path}, err
}

func (s *settings) installStatusLine() Change {
	had, ours := s.root.Index("statusLine") >= 0, false
	switch changed := s.track(func() { ours = s.addStatusLine() }); {
	case !ours:
		return Change{Kept, "your own status line", s.path}
	case !changed:
		return Change{Unchanged, "status line", s.path}
	case had:
		return Change{Updated, "status line", s.path}
	}
	return Change{Added, "status line", s.path}
}

// snippet returns the settings of someone who has only our entries.
func (in *Installer) snippet(h *host.Host, hooks, statusLine, server bool) string {
	doc, _ := jsonedit.Parse("", []byte(emptySettings))
	blank := newEditor(h, doc, in.env.Program, edited{})
	if hooks {
		_ = blank.addHooks() // an empty object has nothing in the way
	}
	if statusLine {
		blank.addStatusLine()
	}
	if server {
		blank.addServerParts(in.env)
	}
	return string(doc.Bytes())
}
