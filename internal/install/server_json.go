package install

import (
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/jsonedit"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// ServerSnippet returns the settings of someone who has only our MCP server: in a host's format, or for nil in the commonest.
func ServerSnippet(env *project.Env, h *host.Host) string {
	key, entry := "mcpServers", host.CommonEntry(env.Program)
	if h != nil && h.Server != nil {
		key, entry = h.Server.Key, h.Server.Entry(env.Program)
		if table := h.ServerTable(env); table != "" {
			return table + "\n" + entry
		}
	}
	text, _ := store.Indent([]byte(`{"` + key + `":{"` + self.Name + `":` + entry + "}}")) // every Entry is JSON
	return string(text)
}

// serverProgram returns where an entry names its program, if that is us.
func (e *editor) serverProgram(entry jsonedit.Node) (jsonedit.Node, bool) {
	program := entry.Get("command")
	if program.Kind() == jsonedit.Array && program.Len() > 0 {
		program = program.At(0)
	}
	return program, e.isProgram(program.Text())
}

func (e *editor) isProgram(program string) bool {
	_, ours := e.ours.run(self.ShellWord(program), "")
	return ours
}

// addServer leaves an entry that is there its options, and points it at this program.
func (e *editor) addServer() (_ Action, err error) {
	if entry := e.root.Get(e.Server.Key).Get(self.Name); entry.Kind() != jsonedit.Absent {
		program, ours := e.serverProgram(entry)
		switch {
		case !ours:
			return Kept, nil
		case program.Text() == e.undo.Program:
			return Unchanged, nil
		}
		program.Set(jsonedit.String(e.undo.Program))
		return Updated, nil
	}
	e.fill(e.root, "/", jsonedit.Object)
	var servers jsonedit.Node
	if e.root.Index(e.Server.Key) < 0 {
		servers = e.root.Prepend(e.Server.Key, jsonedit.Empty(jsonedit.Object))
	} else {
		servers, err = e.container(e.root, "/", e.Server.Key, jsonedit.Object)
	}
	if err == nil {
		lay(servers.Add(self.Name, jsonedit.Empty(jsonedit.Object)), store.Value(e.Server.Entry(e.undo.Program)))
	}
	return Added, err
}

// lay fills an empty object with another's members, indented like the rest of the file.
func lay(object jsonedit.Node, from store.Value) {
	for key, value := range from.Members() {
		if member := object.Add(key, jsonedit.Empty(jsonedit.Object)); value.IsObject() {
			lay(member, value)
		} else {
			member.SetSource(string(value))
		}
	}
}

func (e *editor) removeServer() Action {
	servers := e.root.Get(e.Server.Key)
	if _, ours := e.serverProgram(servers.Get(self.Name)); !ours {
		return Unchanged
	}
	servers.Remove(servers.Index(self.Name))
	e.prune(e.root, "/", e.root.Index(e.Server.Key))
	e.restore(e.root, "/")
	return Removed
}

func (e *editor) at(keys []string) jsonedit.Node {
	node := e.root
	for _, key := range keys {
		node = node.Get(key)
	}
	return node
}

func (e *editor) addRules(keys, rules []string, first bool) (err error) {
	e.fill(e.root, "/", jsonedit.Object)
	list, path := e.root, "/"
	for i, key := range keys {
		kind := jsonedit.Object
		if i == len(keys)-1 {
			kind = jsonedit.Array
		}
		if list, err = e.container(list, path, key, kind); err != nil {
			return err
		}
		path += key + "/"
	}
	listed := list.Plain().Texts()
	for _, rule := range rules {
		if !slices.Contains(listed, rule) {
			list.Append(jsonedit.String(rule))
		} else if first && !slices.Contains(e.undo.Rules, rule) {
			e.undo.Rules = append(e.undo.Rules, rule)
		}
	}
	return nil
}

// removeRules takes ours out of the list under keys, with each container that was there for them alone.
func (e *editor) removeRules(node jsonedit.Node, path string, keys, rules []string) (removed bool) {
	if len(keys) == 0 {
		for i := node.Len() - 1; i >= 0; i-- {
			if rule := node.At(i).Text(); slices.Contains(rules, rule) && !slices.Contains(e.undo.Rules, rule) {
				node.Remove(i)
				removed = true
			}
		}
		return removed
	}
	if !e.removeRules(node.Get(keys[0]), path+keys[0]+"/", keys[1:], rules) {
		return false
	}
	if e.prune(node, path, node.Index(keys[0])); path == "/" {
		e.restore(node, path)
	}
	return true
}

// addServerParts gives empty settings what the host keeps of the server beside its hooks.
func (e *editor) addServerParts(env *project.Env) {
	if e.Server.File(e.Host, env) == e.UserFile(env) {
		_, _ = e.addServer() // an empty object has nothing in the way
	}
	for _, approval := range e.Server.Approvals {
		if approval.File == e.Hooks.File {
			_ = e.addRules(approval.List, rules(approval), false)
		}
	}
}
