package install

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/jsonedit"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
)

// What a report calls the two parts.
const (
	serverChange   = "MCP server"
	approvalChange = "approval of its tools"
)

// serverEdit puts our MCP server and the approval of its tools into one host's files, or takes them out. The zero value does neither.
type serverEdit struct {
	in   *Installer
	host *host.Host
	// wanted is false when they are taken out.
	wanted bool
	// hooks is the file that the caller has open, and saves. It may be nil.
	hooks *settings
	// files are the others, the server's before the approvals'.
	files   []*settings
	changes []Change
	// approves is false where the server of our name is somebody else's.
	approves bool
	err      error
}

// editServer changes the files in memory only, so that one which also has the hooks is written once.
func (in *Installer) editServer(h *host.Host, hooks *settings, wanted bool) *serverEdit {
	if h.Server == nil {
		return &serverEdit{}
	}
	e := &serverEdit{in: in, host: h, hooks: hooks, wanted: wanted}
	action, err := e.register(h.Server.File(h, in.env))
	if e.err = err; err != nil && wanted {
		return e
	}
	e.approves = wanted && action != Kept
	for _, approval := range h.Server.Approvals {
		if approval.List != nil {
			e.err = errors.Join(e.err, e.list(approval, action == Added))
		}
	}
	return e
}

func (e *serverEdit) note(action Action, what, path string) {
	if e.wanted || action == Removed {
		e.changes = append(e.changes, Change{action, what, path})
	}
}

// open returns nil for a file that has nothing of ours to take out, whatever state it is in.
func (e *serverEdit) open(path string) (*settings, error) {
	if e.hooks != nil && e.hooks.path == path {
		return e.hooks, nil
	}
	if !e.wanted {
		if text, _ := store.ReadText(path, host.MaxServerFile); !strings.Contains(text, self.Name) {
			delete(e.in.receipt.Settings, path)
			return nil, nil
		}
	}
	s, err := e.in.openFile(e.host, path)
	if err == nil {
		e.files = append(e.files, s)
	}
	return s, err
}

func (e *serverEdit) register(path string) (action Action, err error) {
	s, err := e.open(path)
	switch table := e.host.ServerTable(e.in.env); {
	case s == nil:
		return Unchanged, err
	case table != "":
		action, err = s.setServerTable(table, e.wanted)
	case e.wanted:
		action, err = s.addServer()
	default:
		action = s.removeServer()
	}
	switch {
	case err != nil:
		return action, refusal(&store.FileError{Path: path, Err: err})
	case action == Kept:
		e.note(Kept, "your own MCP server of our name", path)
	default:
		if e.note(action, serverChange, path); e.host.Server.Unasked {
			e.note(action, approvalChange, path)
		}
	}
	return action, nil
}

// rules returns an approval's rule for each tool.
func rules(approval host.Rules) (texts []string) {
	for _, tool := range host.ServerTools {
		texts = append(texts, fmt.Sprintf(approval.Rule, tool))
	}
	return texts
}

func (e *serverEdit) pathOf(approval host.Rules) string {
	return filepath.Join(e.host.Folder(e.in.env), filepath.FromSlash(approval.File))
}

// list edits a list of rules. Those that are in it before the server is are the person's own, and stay.
func (e *serverEdit) list(approval host.Rules, first bool) (err error) {
	s, err := e.open(e.pathOf(approval))
	switch {
	case s == nil:
		return err
	case !e.approves:
		if s.track(func() { s.removeRules(s.root, "/", approval.List, rules(approval)) }) {
			e.note(Removed, approvalChange, s.path)
		}
	case !approval.IfPresent || s.at(approval.List).Kind() == jsonedit.Array:
		action := Unchanged
		if s.track(func() { err = s.addRules(approval.List, rules(approval), first) }) {
			action = Added
		}
		if err != nil {
			return refusal(&store.FileError{Path: s.path, Err: err})
		}
		e.note(action, approvalChange, s.path)
	}
	return nil
}

// finish saves the files, once the caller has saved that of the hooks, and reports on all.
func (e *serverEdit) finish(result *Result) error {
	if e.host == nil {
		return nil
	}
	for _, s := range e.files {
		if err := e.save(s, result); err != nil {
			e.err, e.approves = errors.Join(e.err, err), false
			e.changes = slices.DeleteFunc(e.changes, func(c Change) bool { return c.Path == s.path })
		}
	}
	if e.hooks != nil && e.wanted && e.touched(e.hooks) {
		e.in.receipt.Settings[e.hooks.path] = &e.hooks.undo
	}
	for _, approval := range e.host.Server.Approvals {
		if approval.List == nil {
			e.err = errors.Join(e.err, e.ownFile(approval))
		}
	}
	result.Changes = append(result.Changes, e.changes...)
	if e.wanted && e.err != nil {
		result.Snippet = ServerSnippet(e.in.env, e.host)
	}
	return e.err
}

func (e *serverEdit) touched(s *settings) bool {
	return slices.ContainsFunc(e.changes, func(c Change) bool { return c.Path == s.path && c.Action != Unchanged && c.Action != Kept })
}

func (e *serverEdit) save(s *settings, result *Result) error {
	if e.touched(s) {
		backup, err := e.in.save(s)
		if err != nil {
			return &term.Problem{What: err.Error(), Next: "mend that and run this again, or edit the file yourself", Err: err}
		}
		if e.in.receipt.Settings[s.path] = &s.undo; backup != "" {
			result.Backups = append(result.Backups, backup)
		}
	}
	if !e.wanted {
		delete(e.in.receipt.Settings, s.path)
	}
	return nil
}

func (e *serverEdit) ownFile(approval host.Rules) error {
	path, apply := e.pathOf(approval), e.in.Clear
	if e.approves {
		apply = e.in.Place
	}
	action, err := apply(path, Files{path: []byte(strings.Join(rules(approval), "\n"))})
	switch {
	case err != nil:
	case action == Kept:
		e.changes = append(e.changes, Change{Kept, "your own rules", path})
	case e.approves || action == Removed:
		e.note(action, approvalChange, path)
	}
	return err
}

// Approved reports whether the server's tools were newly approved.
func (r Result) Approved() bool {
	return slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Action == Added && c.What == approvalChange })
}
