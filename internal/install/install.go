package install

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/install/jsonedit"
	"github.com/sessionorchestrator/session-orchestrator/internal/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/term"
)

// Result is what was done for one host. It is filled as far as the work got, error or not.
type Result struct {
	Name    string   `json:"name"`
	Title   string   `json:"-"`
	Changes []Change `json:"changes"`
	Backup  string   `json:"backup,omitempty"`
	// Next is what is left for the person to do.
	Next string `json:"next,omitempty"`
	// Snippet is the JSON to paste into a settings file that could not be written.
	Snippet string `json:"snippet,omitempty"`
}

// Changed reports whether any file is different now, or would be.
func (r Result) Changed() bool {
	return slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Action != Unchanged && c.Action != Kept })
}

// Add installs the hooks and skills for a host, unless its plugin already brings them.
// With statusLine, Claude Code gets ours if it has none.
func (in *Installer) Add(h Host, statusLine bool) (Result, error) {
	result := Result{Name: h.Name, Title: h.Title, Changes: []Change{}}
	s, err := in.openSettings(h)
	if err != nil {
		return result, err
	}
	plugin := in.enabledPlugin(h)
	hooks := Change{Unchanged, "hooks and skills of the plugin " + plugin.Plugin, plugin.File}
	if plugin.Plugin == "" {
		if hooks, err = s.installHooks(); err != nil {
			return result, refusal(&store.FileError{Path: s.path, Err: err})
		}
	}
	changes := []Change{hooks}
	if statusLine && h.Name == "claude" {
		changes = append(changes, s.installStatusLine())
	}
	if result.Backup, err = in.save(s); err != nil {
		result.Snippet = in.snippet(h)
		return result, &term.Problem{What: err.Error(), Next: "make that writable and run this again, or add these entries to " + s.path + " yourself", Err: err}
	}
	if result.Changes = changes; result.Changed() {
		in.receipt.Settings[s.path] = &s.undo
	}
	if plugin.Plugin != "" {
		if s.hasOwnHooks() {
			result.Next = fmt.Sprintf("the settings have our hooks too; take those out with: %s uninstall %s", self.Name, h.Name)
		}
		return result, nil
	}
	if hooks.Action != Unchanged {
		result.Next = h.next
	}
	skills, err := in.eachSkill(h, in.Place)
	result.Changes = append(result.Changes, skills...)
	return result, err
}

// Remove takes out what Add put in.
func (in *Installer) Remove(h Host) (Result, error) {
	result := Result{Name: h.Name, Title: h.Title, Changes: []Change{}}
	s, err := in.openSettings(h)
	if err != nil {
		if !in.concerns(h) {
			return result, nil //nolint:nilerr // a broken file with nothing of ours in it is not our matter
		}
		return result, err
	}
	var changes []Change
	if s.track(s.removeHooks) {
		changes = append(changes, Change{Removed, "hooks", s.path})
	}
	if s.track(s.removeStatusLine) {
		changes = append(changes, Change{Removed, "status line", s.path})
	}
	if result.Backup, err = in.save(s); err != nil {
		return result, &term.Problem{What: err.Error(), Next: "make that writable and run this again, or take out the entries that call " + self.Name + " yourself", Err: err}
	}
	delete(in.receipt.Settings, s.path)
	if plugin := in.enabledPlugin(h); plugin.Plugin != "" {
		result.Next = fmt.Sprintf("the plugin %s still runs our hooks; remove it in %s if you want none", plugin.Plugin, h.Title)
	}
	skills, err := in.eachSkill(h, in.Clear)
	skills = slices.DeleteFunc(skills, func(c Change) bool { return c.Action == Unchanged })
	result.Changes = append(append(result.Changes, changes...), skills...)
	return result, err
}

func (s *settings) installHooks() (change Change, err error) {
	action := Added
	if s.hasOwnHooks() {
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

// enabledPlugin returns our plugin if it is on everywhere, and not just in this project.
func (in *Installer) enabledPlugin(h Host) Registration {
	s := search{Host: h, env: in.env, enabled: map[string]bool{}}
	s.inSettings(User, h.Settings())
	s.inPlugins()
	if i := slices.IndexFunc(s.found, func(r Registration) bool { return r.Scope == Plugin }); i >= 0 {
		return s.found[i]
	}
	return Registration{}
}

// concerns reports whether a host's settings, which may be past parsing, can hold anything of ours.
func (in *Installer) concerns(h Host) bool {
	text, err := store.ReadText(h.Settings(), store.MaxConfig)
	return err != nil || strings.Contains(text, h.hookArguments()) || in.receipt.Settings[h.Settings()] != nil
}

// snippet returns the settings of someone who has only our hooks.
func (in *Installer) snippet(h Host) string {
	doc, _ := jsonedit.Parse("", []byte(emptySettings))
	blank := in.editor(h, doc)
	_ = blank.addHooks() // an empty object has nothing in the way
	return string(doc.Bytes())
}

// CheckProgram refuses a program that "go run" built, since hooks would outlive it.
func CheckProgram(program string) error {
	folder := filepath.Dir(program)
	temporary := filepath.Base(folder) == "exe" && strings.Contains(folder, "go-build")
	cached := strings.HasSuffix(folder, "-d") && len(filepath.Base(folder)) == 66 // a SHA-256 in hex
	if temporary || cached {
		return &term.Problem{
			What: "go run keeps this program only for a while, so hooks cannot point at it",
			Next: "run: go install ./cmd/" + self.Name + ", then: " + self.Name + " install",
		}
	}
	return nil
}
