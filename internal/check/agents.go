package check

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/anywhere"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/probe"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/claude"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/codex"
)

// Agents are the two hosts that have a row in the banner and a key in the JSON, both as in anywhere-agents' own check.
type Agents struct {
	Claude claude.Setup `json:"claude"`
	Codex  codex.Setup  `json:"codex"`
}

// agent is what the other collectors need of one of them.
type agent struct {
	*host.Host
	*host.Program
	model *host.Value
	row   func() string
	hooks func() host.Settings
}

func (a *Agents) each() [2]agent {
	return [...]agent{
		{&claude.Host, &a.Claude.Program, &a.Claude.Model, a.Claude.Row, func() host.Settings { return a.Claude.Settings.Hooks() }},
		{&codex.Host, &a.Codex.Program, &a.Codex.Model, a.Codex.Row, func() host.Settings { return a.Codex.Settings.Hooks() }},
	}
}

// glanceBytes is the most of Claude Code's state file that a start reads for one word of the report.
const glanceBytes = 64 << 10

func (r *reading) agentSettings() []finding.Finding {
	r.Claude, r.Codex = claude.ReadSetup(r.env, r.live(claude.Host.Name)), codex.ReadSetup(r.env, r.live(codex.Host.Name))
	found := unreadableSettings("codex-config-unreadable", r.Codex.Settings.Problems)
	for i, err := range r.Codex.Settings.Problems {
		if failed, isFile := errors.AsType[*store.FileError](err); isFile && errors.Is(err, codex.ErrNotTOML) {
			found[i].Text, found[i].Fix = "Codex config.toml is "+failed.Err.Error(), "correct "+strings.TrimSuffix(err.Error(), ": "+failed.Err.Error())
		}
	}
	return append(unreadableSettings(idSettings, r.Claude.Settings.Problems), found...)
}

// updates finds out what keeps the agents up to date, and which have a newer release.
func (r *reading) updates() []finding.Finding {
	limit := int64(store.MaxSource)
	if r.policy == probe.Never {
		limit = glanceBytes
	}
	if r.Claude.Installed {
		r.Claude.AutoUpdate = r.Claude.Settings.AutoUpdate(r.env, limit)
	}
	if r.Claude.Version != "" || r.Codex.Version != "" {
		latest := probe.ReadLatest(r.env, anywhere.VersionCache(r.env))
		r.Claude.Latest = probe.Newer(r.Claude.Version, latest(&claude.Host)...)
		r.Codex.Latest = probe.Newer(r.Codex.Version, append(latest(&codex.Host), codex.KnownRelease(r.env))...)
	}
	return nil
}

func (r *reading) anywhereHooks() (found []finding.Finding) {
	if r.root.Kind == "" {
		return nil
	}
	r.Anywhere = &Anywhere{Kind: r.root.Kind}
	r.Anywhere.Hooks, found = r.root.Hooks(r.ctx, r.env, r.Claude.Settings, r.policy)
	return r.unlessBootstrapping(found)
}

func (r *reading) drift() []finding.Finding {
	if r.root.Kind == "" {
		return nil
	}
	return r.unlessBootstrapping(r.root.Drift(r.env, r.Claude, r.Codex))
}

// modelFloor holds Codex to the oldest release that can run its model.
func (r *reading) modelFloor() []finding.Finding {
	if r.Codex.Version == "" {
		return nil
	}
	floor, name, _ := codex.Floor(r.Codex.Model.Text)
	if !probe.Older(r.Codex.Version, floor) {
		return nil
	}
	return []finding.Finding{{
		ID: "codex-too-old", Severity: finding.Warning,
		Text: fmt.Sprintf("Codex %s is below the %s; update the CLI", r.Codex.Version, name),
		Fix:  fmt.Sprintf("install %s or later, as with `npm install -g %s`", floor, codex.Host.Package),
	}}
}

// instructions weighs the AGENTS.md files against Codex's budget. Codex cuts them without a word.
func (r *reading) instructions() []finding.Finding {
	found, ok := r.env.Project()
	if !ok || r.Codex.Config == codex.ConfigUnreadable {
		return nil
	}
	budget := r.Codex.Settings.DocBytes
	names, total := codex.InstructionFiles(found, r.env.Dir)
	if total <= budget || budget <= 0 { // a budget of 0 is how one turns them off
		return nil
	}
	severity := finding.Advice
	if r.Codex.Installed || r.Codex.Config == codex.ConfigRead {
		severity = finding.Warning
	}
	return []finding.Finding{{
		ID: "agents-md-too-large", Severity: severity, Upkeep: true,
		Text: fmt.Sprintf("Codex reads only %d of the %d bytes in %s", budget, total, term.List(names, 3)),
		Fix: fmt.Sprintf("shorten it, or set project_doc_max_bytes = %d at the top of Codex's config.toml",
			(total/codex.DocBytes+1)*codex.DocBytes),
	}}
}
