package install

import (
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/jsonedit"
)

func (e *editor) removeStatusLine() {
	if e.hasOwnStatusLine() {
		e.root.Remove(e.root.Index("statusLine"))
		e.restore(e.root, "/")
	}
}

// removeHooks takes out our entries, and each container that was there for them alone.
func (e *editor) removeHooks() {
	events, removed := e.root.Get("hooks"), false
	for i := events.Len() - 1; i >= 0; i-- {
		if own := e.ownEntries(events.At(i)); len(own) > 0 {
			e.removeEntries(events.At(i), own)
			e.prune(events, "/hooks/", i)
			removed = true
		}
	}
	if !removed {
		return
	}
	e.prune(e.root, "/", e.root.Index("hooks"))
	if i, beside := e.root.Index("version"), e.undo.VersionBeside; i >= 0 && beside != nil && e.countHooks(false) <= *beside {
		e.root.Remove(i)
	}
	e.restore(e.root, "/")
}

// countHooks counts the hooks that are ours, or those that are not.
func (e *editor) countHooks(own bool) (n int) {
	for _, command := range e.Commands(e.root.Plain()) {
		if _, ok := e.ours.run(command, e.HookArguments()); ok == own {
			n++
		}
	}
	return n
}

func (e *editor) ownEntries(list jsonedit.Node) []place {
	var own []place
	for at, entry := range e.entries(list) {
		if e.isOurs(entry) {
			own = append(own, at)
		}
	}
	return own
}

func (e *editor) removeEntries(list jsonedit.Node, places []place) {
	for _, at := range slices.Backward(places) {
		if !e.Hooks.Flat {
			group := list.At(at.group).Get("hooks")
			if group.Remove(at.index); !group.Bare() {
				continue
			}
		}
		list.Remove(at.group)
	}
}

// prune removes a container that we have emptied, unless it was there before us.
func (e *editor) prune(parent jsonedit.Node, path string, i int) {
	if node := parent.At(i); !e.restore(node, path+parent.Key(i)) && node.Bare() {
		parent.Remove(i)
	}
}

// restore writes an emptied container as it was before we filled it, unless it has new comments.
func (e *editor) restore(node jsonedit.Node, path string) bool {
	was, filled := e.undo.Was[path]
	if !filled || node.Len() > 0 {
		return false
	}
	squeeze := func(source string) string { return strings.Join(strings.Fields(source), "") }
	return (was == "null" && node.Bare() || squeeze(was) == squeeze(node.Source())) && node.SetSource(was)
}
