// Package setup notices set-up fixes: a command fails for lack of a command, script, module, flag or
// folder, and another for the same job then works, with nothing changed between. The rule is narrow,
// since what it finds is saved unasked. docs/reference/past.md has how often it is right.
package setup

import (
	"path/filepath"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
	"github.com/sessionorchestrator/session-orchestrator/internal/past/shell"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

const (
	// patience is how many commands may come between a failure and its fix.
	patience = 8
	// maxCommand keeps a fix to what can be told in a line.
	maxCommand = 240
)

// Watch follows one session's commands. It can be kept between one and the next.
type Watch struct{ waiting []failure }

// A failure is a command that waits for its fix.
type failure struct {
	command, dir, said string
	since              int
}

func (f *failure) fields() store.Fields {
	return store.Fields{"command": &f.command, "dir": &f.dir, "said": &f.said, "since": &f.since}
}

// Encode returns the failures that wait, masked, or nothing.
func (w *Watch) Encode() store.Value {
	if len(w.waiting) == 0 {
		return ""
	}
	return store.Array(w.waiting, func(f failure) store.Value { return f.fields().Encode() })
}

// Decode reads what Encode wrote.
func Decode(stored store.Value) (w Watch) {
	for item := range stored.Items() {
		var f failure
		if item.IsObject() && f.fields().Decode(item) == nil {
			w.waiting = append(w.waiting, f)
		}
	}
	return w
}

// Take is given each call that has ended in a checkout, and returns the fixes that it completes.
func (w *Watch) Take(call transcript.Entry, checkout project.Project) (fixes []Fix) {
	if call.Text == "" || call.Outcome == transcript.Unfinished {
		if call.Outcome == transcript.Succeeded || call.Text != "" {
			w.waiting = nil // an edit, or a command that may be changing things yet
		}
		return nil
	}
	if len(w.waiting) == 0 && !MayLack(call) {
		return nil
	}
	line := Parse(call.Text, call.In, checkout)
	found, lacking := causeOf(line, call.Output)
	lacking = lacking && (call.Outcome == transcript.Failed || found.step.Hidden)
	worked := !lacking && call.Outcome == transcript.Succeeded
	w.waiting = slices.DeleteFunc(w.waiting, func(f failure) bool {
		failed := Parse(f.command, f.dir, checkout)
		cause, ok := causeOf(failed, f.said)
		if !ok || f.since >= patience || f.command == call.Text && lacking {
			return true
		}
		if fix, ok := cause.fixedBy(failed, line, call.Output); ok && worked {
			fixes = append(fixes, fix)
			return true
		}
		_, again := cause.mistake().MadeBy(line)
		return !lacking && again || worked && !line.Looks() // which may have changed what the failure came from
	})
	for i := range w.waiting {
		w.waiting[i].since++
	}
	// A shell that was left in some other folder is no fact of the project.
	astray := func() bool { return found.lack == Folder && Parse("pwd", call.In, checkout).Steps[0].Dir != "." }
	if lacking && !astray() && line.Plain && len(call.Text) <= 2*maxCommand && !secret.Contains(call.Text) {
		w.waiting = append(w.waiting, failure{command: call.Text, dir: call.In, said: secret.Mask(found.said)})
	}
	return fixes
}

// Parse reads a command that starts in the folder dir. Its steps' folders are relative to the checkout, where they are in it.
func Parse(command, dir string, checkout project.Project) shell.Line {
	line := shell.Parse(command, filepath.ToSlash(dir))
	for i, step := range line.Steps {
		if rel, inside := checkout.Rel(checkout.Root, filepath.FromSlash(step.Dir)); inside {
			line.Steps[i].Dir = rel
		}
	}
	return line
}
