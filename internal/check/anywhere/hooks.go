package anywhere

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/yesno"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/probe"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/claude"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

const (
	guardFile     = "guard.py"
	bootstrapFile = "session_bootstrap.py"
	stylePack     = "agent-style"
)

// Hooks are the two that anywhere-agents puts in ~/.claude/hooks.
type Hooks struct {
	Guard     bool `json:"guard"`
	Bootstrap bool `json:"session_bootstrap"`
	// AgentStyle is the guard's release of that package, or "off", "absent" or "unknown".
	AgentStyle string `json:"agent_style"`
}

func (h Hooks) String() string {
	guard, bootstrap := "PreToolUse "+guardFile, "SessionStart "+bootstrapFile
	switch {
	case !h.Guard:
		guard += " missing"
	case h.AgentStyle == "off":
		guard += " (agent-style advisory off)"
	case h.AgentStyle == "absent":
		guard += " (no agent-style)"
	default:
		guard += " (agent-style " + h.AgentStyle + ")"
	}
	if !h.Bootstrap {
		bootstrap += " missing"
	}
	return guard + ", " + bootstrap
}

// Hooks looks for the hook files, and for the agent-style release that the guard would load.
func (r Root) Hooks(ctx context.Context, env *project.Env, settings claude.Settings, policy probe.Policy) (Hooks, []finding.Finding) {
	var findings []finding.Finding
	present := func(name string) bool {
		if exists(hookPath(env, name)) {
			return true
		}
		findings = append(findings, finding.Finding{
			ID: "bootstrap-hook-missing", Severity: finding.Warning, Text: name + " missing from ~/.claude/hooks", Fix: runBootstrap,
		})
		return false
	}
	hooks := Hooks{Guard: present(guardFile), Bootstrap: present(bootstrapFile), AgentStyle: "unknown"}
	switch {
	case yesno.No(settings.Variable("AGENT_STYLE_HOOK").Value().Text), yesno.No(settings.Variable("AGENT_CONFIG_GATES").Value().Text):
		hooks.AgentStyle = "off"
	case hooks.Guard:
		python, release, err := askPython(ctx, env, policy)
		if err != nil {
			return hooks, append(findings, finding.Finding{
				ID: "agent-style-unknown", Severity: finding.Advice, Text: "cannot tell the guard's agent-style release: " + err.Error(),
				Fix: "see that ~/.claude/hooks/_python runs, then run `session-orchestrator check`",
			})
		}
		hooks.AgentStyle = release
		findings = append(findings, judgeStyle(python, release, r.expectedStyle())...)
	}
	return hooks, findings
}

// VersionCache is where its hook notes the agents' newest releases.
func VersionCache(env *project.Env) string { return hookPath(env, "version-cache.json") }

// SkillBuckets are the names and folders of a project's skills, in its order of precedence.
func SkillBuckets() [][2]string {
	return [][2]string{{"local", "skills"}, {"pack", ".claude/skills"}, {"shared", configFolder + "/repo/skills"}}
}

func hookPath(env *project.Env, name string) string {
	return project.Under(env.Dirs.Home, ".claude", "hooks", name)
}

// styleScript prints the interpreter, the release, and the paths that pip would change.
const styleScript = `import sys
sys.path[:] = [p for p in sys.path if p]
import site
watched = [sys.executable, site.getusersitepackages()] + sys.path
try:
    import agent_style
    release = getattr(agent_style, "__version__", None) or "unknown"
    watched.append(agent_style.__file__ or "")
except ImportError:
    release = "absent"
print("\n".join(["--", sys.executable, str(release)] + watched))`

func askPython(ctx context.Context, env *project.Env, policy probe.Policy) (python, release string, err error) {
	launcher := hookPath(env, "_python")
	command := []string{launcher}
	switch {
	case !exists(launcher):
		launcher = cmp.Or(probe.Find(env, "python3"), probe.Find(env, "python"))
		command = []string{launcher}
	case runtime.GOOS == "windows": // it is a shell script
		command = []string{probe.Find(env, "bash"), launcher}
	}
	if command[0] == "" {
		return "", "", errors.New("found no Python to ask")
	}
	answer, err := probe.Question{
		Name: stylePack, Program: launcher, Context: env.Getenv("PYTHONPATH") + " " + env.Getenv("VIRTUAL_ENV") + " " + env.Getenv("CONDA_PREFIX"),
		Ask: func() (string, []string, error) {
			output, err := probe.Run(ctx, env, probe.Limit, command[0], append(command[1:], "-B", "-c", styleScript)...)
			_, printed, _ := strings.Cut(strings.ReplaceAll("\n"+output.Stdout, "\r", ""), "\n--\n")
			lines := strings.Split(strings.TrimSpace(printed), "\n")
			if err != nil || len(lines) < 2 {
				return "", nil, cmp.Or(err, errors.New("its Python gave no answer"))
			}
			return lines[0] + "\n" + lines[1], lines[2:], nil
		},
	}.Answer(env, policy)
	python, release, _ = strings.Cut(answer, "\n")
	return python, release, err
}

// judgeStyle compares the installed release with ref, the one that the project's rules came from.
func judgeStyle(python, release, ref string) []finding.Finding {
	wanted, pin := strings.TrimPrefix(ref, "v"), stylePack
	if probe.IsRelease(wanted) {
		pin += "==" + wanted
	}
	command := python
	if strings.Contains(python, " ") {
		if command = `"` + python + `"`; runtime.GOOS == "windows" {
			command = "& " + command
		}
	}
	switch {
	case release == "absent":
		return []finding.Finding{{
			ID: "agent-style-missing", Severity: finding.Warning,
			Text: fmt.Sprintf("agent-style advisory off: %s has no agent_style", python),
			Fix:  fmt.Sprintf("run `%s -m pip install %s`", command, pin),
		}}
	case probe.IsRelease(wanted) && (probe.FindVersion(release) == "" || probe.Older(release, wanted)):
		return []finding.Finding{{
			ID: "agent-style-old", Severity: finding.Warning, Upkeep: true,
			Text: fmt.Sprintf("agent-style %s in %s is older than the %s rules", release, python, ref),
			Fix:  fmt.Sprintf("run `%s -m pip install -U %s`", command, pin),
		}}
	}
	return nil
}

// expectedStyle returns the ref of the agent-style rules in the project, or "" when it names none.
func (r Root) expectedStyle() string {
	if r.Kind == Source {
		manifest, _ := r.manifest()
		return manifest[stylePack].ref
	}
	text, _ := r.ReadText("AGENTS.md", store.MaxConfig)
	_, after, _ := strings.Cut(text, "<!-- rule-pack:agent-style:begin version=")
	if end := strings.IndexAny(after, " \t\r\n"); end >= 0 {
		after = after[:end]
	}
	return strings.TrimSuffix(after, "-->")
}
