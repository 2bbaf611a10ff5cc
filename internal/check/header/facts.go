package header

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/check"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/session"
	"github.com/sessionorchestrator/session-orchestrator/internal/status"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

// Facts are one reading of what the header shows. Their text is scrubbed when it is drawn.
type Facts struct {
	Name       string     `json:"name,omitempty"`
	Model      Value      `json:"model"`
	Work       Value      `json:"work"`
	Agents     Value      `json:"agents"`
	Tools      Value      `json:"tools"`
	Memory     Value      `json:"memory"`
	Permission Permission `json:"permission,omitzero"`
}

// A Value is a subject, which may be a path, and a detail after it.
type Value struct {
	Subject string `json:"subject"`
	Detail  string `json:"detail,omitempty"`
}

// configured is the detail of a model that no session reported. It is never cut off.
const configured = "configured"

// Sources are what others have read already, or will read only if it is needed.
type Sources struct {
	Check     check.Facts
	Learnings func() memory.Overview
	History   func() memory.History
	// Own is the session that gets the header, and zero for a person at a terminal.
	Own host.Live
}

// Read takes a reading. What cannot be learned is said to be unknown, and is never counted as none.
func Read(env *project.Env, from Sources) Facts {
	found, _ := env.Project()
	here := check.OpenSessions(env)
	return Facts{
		Name:       env.Owner().Nameplate,
		Model:      from.model(here),
		Work:       Value{homeAsTilde(cmp.Or(found.Root, env.Dir), env.Dirs.Home), found.Branch()},
		Agents:     from.agents(env, found.Root),
		Tools:      tools(from.Check),
		Memory:     from.memory(env),
		Permission: from.permission(here),
	}
}

func hostName(name string) string { return cmp.Or(all.Named(name).Title, "the agent") }

func running(model, name string) Value { return Value{model, hostName(name)} }

// model asks the sessions in the project, latest first, before the settings. A session is never shown another's.
func (s Sources) model(here []session.State) Value {
	if s.Own.Model != "" {
		return running(s.Own.Model, s.Own.Host)
	}
	for _, state := range here {
		if state.Model != "" && s.Own.Host == "" {
			return running(state.Model, state.Host)
		}
	}
	if model := s.Check.Model.Text; model != "" {
		return Value{model, configured}
	}
	return Value{Subject: "not reported yet"}
}

func (s Sources) permission(here []session.State) Permission {
	if s.Own.PermissionMode != "" {
		return Permission{Host: s.Own.Host, Mode: s.Own.PermissionMode}
	}
	var latest Permission
	for _, state := range here {
		if state.PermissionMode != "" && (latest.Mode == "" || state.ID == s.Own.SessionID) {
			latest = Permission{Host: state.Host, Mode: state.PermissionMode, Other: s.Own.Host != "" && state.ID != s.Own.SessionID}
		}
	}
	return latest
}

func homeAsTilde(dir, home string) string {
	resolved, _ := filepath.EvalSymlinks(home) // as a project's root is
	for _, home := range []string{home, resolved} {
		if rel, err := filepath.Rel(home, dir); err == nil && filepath.IsLocal(rel) && filepath.Dir(home) != home {
			dir = filepath.Join("~", rel)
			break
		}
	}
	return filepath.ToSlash(dir)
}

// agents counts the sessions that `status` shows as live, and the one that is starting.
func (s Sources) agents(env *project.Env, root string) Value {
	file := status.In(env.Dirs)
	board, err := file.Read(env.Now)
	if err != nil || file.Folder() == "" {
		return Value{Subject: "unknown"}
	}
	var live, here int
	if s.Own.SessionID != "" { // its own record may still be on its way to the file
		live, here = 1, 1
	}
	for _, listed := range board.Sessions() {
		if !listed.Live() || listed.ID == status.SessionID(s.Own.Host, s.Own.SessionID) {
			continue
		}
		if live++; listed.Project == root {
			here++
		}
	}
	switch {
	case live == 0:
		return Value{Subject: "none live"}
	case root == "":
		return Value{Subject: fmt.Sprintf("%d live", live)}
	}
	return Value{fmt.Sprintf("%d live", live), fmt.Sprintf("%d here", here)}
}

func tools(facts check.Facts) Value {
	return Value{count(facts.Skills.Count(), "skill", facts.Skills.Known), count(facts.Hooks.Count, "hook", facts.Hooks.Known)}
}

func (s Sources) memory(env *project.Env) Value {
	if _, ok := env.Project(); !ok {
		return Value{Subject: "no project"}
	}
	if !env.Config().Persistence {
		return Value{Subject: "off"}
	}
	learnings, history := s.Learnings(), s.History()
	return Value{records(learnings.Active, "learning", learnings.Damage), records(history.Count(), "session", history.Damage)}
}

// records counts a ledger's. The banner tells of a few bad lines, but nothing readable is not the same as nothing.
func records(n int, noun string, damage memory.Damage) string {
	return count(n, noun, len(damage.Files) == 0 && (n > 0 || damage.Lines.Count == 0))
}

// count gives "1 skill", "1.2k skills" or "skills unknown".
func count(n int, noun string, known bool) string {
	switch {
	case !known:
		return noun + "s unknown"
	case n < 1000:
		return term.Count(n, noun)
	}
	return strings.TrimSuffix(fmt.Sprintf("%d.%d", n/1000, n%1000/100), ".0") + "k " + noun + "s"
}
