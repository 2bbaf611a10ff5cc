package check

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/agent"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/probe"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

const (
	idSettings = "settings-unreadable"
	// glanceBytes is the most of Claude Code's state file that a start reads for one word of the report.
	glanceBytes = 64 << 10
)

func (r *reading) claudeSettings() []finding.Finding {
	r.Claude = agent.ReadClaude(r.env, r.live("claude"))
	return unreadableSettings(idSettings, r.Claude.Settings.Problems)
}

func (r *reading) codexSettings() []finding.Finding {
	r.Codex = agent.ReadCodex(r.env, r.live("codex"))
	return unreadableSettings("codex-config-unreadable", r.Codex.Settings.Problems)
}

// unreadableSettings reports a host's files. Only those that the host cannot read either are errors.
func unreadableSettings(id string, problems []error) []finding.Finding {
	var found []finding.Finding
	for _, err := range problems {
		f := finding.Unreadable(id, finding.Error, err)
		failed, isFile := errors.AsType[*store.FileError](err)
		switch {
		case errors.Is(err, project.ErrOutside):
			f.Severity = finding.Advice
		case isFile && errors.Is(err, agent.ErrNotTOML):
			f.Text, f.Fix = "Codex config.toml is "+failed.Err.Error(), "correct "+strings.TrimSuffix(err.Error(), ": "+failed.Err.Error())
		}
		found = append(found, f)
	}
	return found
}

func unreadable(id string, severity finding.Severity, problems []error) []finding.Finding {
	var found []finding.Finding
	for _, err := range problems {
		found = append(found, finding.Unreadable(id, severity, err))
	}
	return found
}

func (r *reading) claudeVersion() []finding.Finding {
	found := r.version(&r.Claude.Program, "claude", "Claude Code")
	limit := int64(store.MaxSource)
	if r.policy == probe.Never {
		limit = glanceBytes
	}
	if r.Claude.Installed {
		r.Claude.AutoUpdate = r.Claude.Settings.AutoUpdate(r.env.Dirs, limit)
	}
	return found
}

func (r *reading) codexVersion() []finding.Finding {
	return r.version(&r.Codex.Program, "codex", "Codex")
}

// version takes the running session's word before that of the program on PATH, which may be newer.
func (r *reading) version(program *agent.Program, name, title string) []finding.Finding {
	if program.Installed = r.Live.Host == name; program.Installed {
		if program.Version = probe.FindVersion(r.Live.Version); program.Version != "" {
			return nil
		}
	}
	var err error
	if path := probe.Find(r.env, name); path != "" {
		program.Installed = true
		program.Version, err = probe.Version(r.ctx, r.env, r.policy, path)
	} else if program.Installed {
		err = errors.New("it is not on PATH")
	}
	if err == nil {
		return nil
	}
	return []finding.Finding{{
		ID: "version-unknown", Severity: finding.Advice, Text: fmt.Sprintf("the version of %s is unknown: %v", title, err),
		Fix: fmt.Sprintf("see that `%s --version` works, then run `session-orchestrator check`", name),
	}}
}

func (r *reading) latest() []finding.Finding {
	if r.Claude.Version == "" && r.Codex.Version == "" {
		return nil
	}
	latest := probe.ReadLatest(r.env)
	if probe.Older(r.Claude.Version, latest.Claude) {
		r.Claude.Latest = latest.Claude
	}
	if probe.Older(r.Codex.Version, latest.Codex) {
		r.Codex.Latest = latest.Codex
	}
	return nil
}

// codexModel holds the CLI to the oldest release that can run its model.
func (r *reading) codexModel() []finding.Finding {
	generation, isGPT := agent.GenerationOf(r.Codex.Model.Text)
	floor, name := "0.144.0", "GPT-5.6 CLI floor (0.144.0)"
	if generation.AtLeast(6, 0) {
		floor, name = "0.150.0", "GPT-6 CLI floor"
	}
	if !isGPT || !generation.AtLeast(5, 6) || !probe.Older(r.Codex.Version, floor) {
		return nil
	}
	return []finding.Finding{{
		ID: "codex-too-old", Severity: finding.Warning,
		Text: fmt.Sprintf("Codex %s is below the %s; update the CLI", r.Codex.Version, name),
		Fix:  fmt.Sprintf("install %s or later, as with `npm install -g @openai/codex`", floor),
	}}
}
