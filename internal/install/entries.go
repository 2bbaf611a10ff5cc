package install

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"runtime"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/jsonedit"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
)

// editor puts our entries into one host's settings, and takes them out.
type editor struct {
	*host.Host
	root jsonedit.Node
	// call is the program as the host's shell must be given it.
	call string
	// apart is true where hooks get their arguments apart: on Windows, a host's shell depends on what is installed.
	apart bool
	ours  aliases
	undo  edited
	// stays, if set, reports whether a command that calls a program is to be left as it was written.
	stays func(program, command string) bool
}

func newEditor(h *host.Host, doc *jsonedit.Document, program string, undo edited) editor {
	e := editor{Host: h, root: doc.Root(), call: h.Call(program, runtime.GOOS), ours: aliases{program, undo.Program}, undo: undo}
	e.apart = h.Hooks.Args && runtime.GOOS == "windows"
	e.undo.Program, e.undo.Was = program, map[string]string{}
	maps.Copy(e.undo.Was, undo.Was)
	return e
}

// addHooks leaves exactly one hook of ours on each event. One that is there keeps
// its place and its options, and is pointed at this program.
func (e *editor) addHooks() error {
	e.fill(e.root, "/", jsonedit.Object)
	if e.Hooks.Flat && e.root.Index("version") < 0 {
		e.root.Add("version", jsonedit.Int(1))
		e.undo.VersionBeside = new(e.countHooks(false))
	}
	events, err := e.container(e.root, "/", "hooks", jsonedit.Object)
	if err != nil {
		return err
	}
	e.adoptSpelling()
	for _, event := range e.Events {
		list, err := e.container(events, "/hooks/", event.Name, jsonedit.Array)
		if err != nil {
			return err
		}
		if !e.repoint(list) {
			e.appendHook(list, event)
		}
	}
	return nil
}

// adoptSpelling has new entries call the program as the person's own do, which may suit other machines too.
func (e *editor) adoptSpelling() {
	spelled := e.call
	for _, command := range e.Commands(e.root.Plain()) {
		if e.apart || e.needsPointing(command, e.HookArguments()) {
			return
		}
		call, plain := strings.CutSuffix(command, e.HookArguments())
		if _, ours := e.ours.run(command, e.HookArguments()); ours && plain && !strings.Contains(call, "=") { // a variable is meant for its event alone
			spelled = call
		}
	}
	e.call = spelled
}

// container returns the object or array under key, which it makes if need be.
func (e *editor) container(parent jsonedit.Node, path, key string, kind jsonedit.Kind) (jsonedit.Node, error) {
	node := parent.Get(key)
	switch node.Kind() {
	case jsonedit.Absent:
		return parent.Add(key, jsonedit.Empty(kind)), nil
	case jsonedit.Null, kind:
		e.fill(node, path+key, kind)
		return node, nil
	}
	name := strings.ReplaceAll(path[1:]+key, "/", ".")
	if kind == jsonedit.Object {
		return node, fmt.Errorf("%q must be an object", name)
	}
	return node, fmt.Errorf("%q must be a list", name)
}

// fill notes how an empty value was written, before it gets its first entry.
func (e *editor) fill(node jsonedit.Node, path string, kind jsonedit.Kind) {
	if node.Len() == 0 {
		e.undo.Was[path] = node.Source()
	}
	if node.Kind() == jsonedit.Null {
		node.Set(jsonedit.Empty(kind))
	}
}

// repoint reports whether an event's list already calls us.
func (e *editor) repoint(list jsonedit.Node) bool {
	own := e.ownEntries(list)
	if len(own) > 1 {
		e.removeEntries(list, own[1:])
	}
	found := false
	for _, entry := range e.entries(list) {
		if e.needsPointing(e.CommandOf(entry.Plain()), e.HookArguments()) {
			e.setCommand(entry)
		}
		found = found || e.isOurs(entry) || wraps(e.CommandOf(entry.Plain()), e.HookArguments())
	}
	return found
}

func (e *editor) needsPointing(command, arguments string) bool {
	program, ours := e.ours.run(command, arguments)
	return ours && (e.stays == nil || !e.stays(program, command))
}

func (e *editor) isOurs(entry jsonedit.Node) bool {
	_, ok := e.ours.run(e.CommandOf(entry.Plain()), e.HookArguments())
	return ok
}

// setCommand has a hook's entry call this program. One with its arguments apart keeps them so.
func (e *editor) setCommand(entry jsonedit.Node) {
	hasArgs := e.Hooks.Args && entry.Get("args").Kind() == jsonedit.Array
	line := e.call + e.HookArguments()
	if e.Hooks.Denies {
		line += host.AlwaysSucceeds
	}
	if hasArgs || e.apart {
		line = e.undo.Program
	}
	if command := entry.Get("command"); command.Kind() == jsonedit.Absent {
		entry.Add("command", jsonedit.String(line))
	} else if command.Text() != line {
		command.Set(jsonedit.String(line))
	}
	if e.apart && !hasArgs {
		args := entry.Add("args", jsonedit.Empty(jsonedit.Array))
		for arg := range strings.FieldsSeq(e.HookArguments()) {
			args.Append(jsonedit.String(arg))
		}
	}
}

// update points a command at this program, if it is ours.
func (e *editor) update(command jsonedit.Node, arguments string) bool {
	_, ok := e.ours.run(command.Text(), arguments)
	if e.needsPointing(command.Text(), arguments) && command.Text() != e.call+arguments {
		command.Set(jsonedit.String(e.call + arguments))
	}
	return ok
}

// appendHook adds ours last, since Codex ties its trust in the others to their positions.
func (e *editor) appendHook(list jsonedit.Node, event host.On) {
	entry := list.Append(jsonedit.Empty(jsonedit.Object))
	if !e.Hooks.Flat {
		entry = entry.Add("hooks", jsonedit.Empty(jsonedit.Array)).Append(jsonedit.Empty(jsonedit.Object))
		entry.Add("type", jsonedit.String("command"))
	}
	for _, key := range e.Hooks.Keys {
		if key.GOOS == "" || key.GOOS == runtime.GOOS {
			entry.Add(key.Name, jsonedit.String(key.Value))
		}
	}
	e.setCommand(entry)
	entry.Add(cmp.Or(e.Hooks.Timeout, "timeout"), jsonedit.Int(int(timeout(event)/e.Hooks.Unit)))
}

// timeout is a little over the hook's own deadline, so that it can still say what was slow.
func timeout(event host.On) time.Duration {
	switch {
	case event.Kind == host.Start:
		return 30 * time.Second
	case event.Brief:
		return 3 * time.Second
	}
	return 10 * time.Second
}

func (e *editor) statusLineArguments() string { return " status line --format " + e.Name }

// addStatusLine reports whether the status line is ours, which it becomes only where none is set.
func (e *editor) addStatusLine() bool {
	if line := e.root.Get("statusLine"); line.Kind() != jsonedit.Absent {
		return e.update(line.Get("command"), e.statusLineArguments())
	}
	e.fill(e.root, "/", jsonedit.Object)
	line := e.root.Add("statusLine", jsonedit.Empty(jsonedit.Object))
	line.Add("type", jsonedit.String("command"))
	line.Add("command", jsonedit.String(e.call+e.statusLineArguments()))
	return true
}

func (e *editor) hasOwnStatusLine() bool {
	_, ok := e.ours.run(e.root.Get("statusLine").Get("command").Text(), e.statusLineArguments())
	return ok
}

// place is where an entry stands in an event's list. A flat host has each in a group of its own.
type place struct{ group, index int }

func (e *editor) entries(list jsonedit.Node) iter.Seq2[place, jsonedit.Node] {
	return func(yield func(place, jsonedit.Node) bool) {
		for g := range list.Len() {
			if e.Hooks.Flat {
				if !yield(place{group: g}, list.At(g)) {
					return
				}
				continue
			}
			group := list.At(g).Get("hooks")
			for i := range group.Len() {
				if !yield(place{g, i}, group.At(i)) {
					return
				}
			}
		}
	}
}
