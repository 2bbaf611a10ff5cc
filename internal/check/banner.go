package check

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/agent"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/report"
)

// What one row may take, whatever a repository holds.
const (
	maxRowBytes   = 1000
	maxValueCells = 60
	maxNames      = 30
)

// Row is a line of the banner under its title.
type Row struct{ Label, Text string }

// Rows returns the five lines of facts, scrubbed.
func (f *Facts) Rows() []Row {
	rows := []Row{{"OS", f.OS}, {"Claude Code", claudeRow(f.Claude)}, {"Codex", codexRow(f.Codex)}, {"Skills", skillsRow(f.Skills)}, {"Hooks", f.hooksRow()}}
	for i := range rows {
		rows[i].Text = term.CutBytes(term.Scrub(rows[i].Text), maxRowBytes)
	}
	return rows
}

// Banner returns the seven lines, the last of which gives the verdict.
func (f *Facts) Banner(verdict string) string { return banner(f.Rows(), verdict) }

// BannerWithoutFacts is the Banner of a check that did not finish.
func BannerWithoutFacts(verdict string) string {
	rows := new(Facts).Rows()
	for i := range rows {
		rows[i].Text = "unknown"
	}
	return banner(rows, verdict)
}

func banner(rows []Row, verdict string) string {
	lines := []string{report.Title}
	for _, row := range rows {
		lines = append(lines, "   ├── "+row.Label+": "+row.Text)
	}
	return strings.Join(append(lines, "   └── Session check: "+verdict), "\n")
}

// Verdict joins the findings, each with its fix. Those that would take it over maxBytes are counted.
func Verdict(findings []finding.Finding, maxBytes int) string {
	if len(findings) == 0 {
		return finding.AllClear
	}
	parts, size := []string{}, 0
	for i, f := range findings {
		if size += len(f.String()); size > maxBytes {
			parts = append(parts, fmt.Sprintf("%d more (run `session-orchestrator check`)", len(findings)-i))
			break
		}
		parts = append(parts, f.String())
	}
	return strings.Join(parts, "; ")
}

func version(program agent.Program) string {
	if program.Latest != "" {
		return program.Version + " → " + program.Latest
	}
	return cmp.Or(program.Version, "unknown")
}

func claudeRow(claude agent.Claude) string {
	if !claude.Installed {
		return "not installed"
	}
	noEffort := "default"
	if len(claude.Settings.Problems) > 0 {
		noEffort = "unknown"
	}
	return fmt.Sprintf("%s (auto-update: %s) · %s · effort=%s",
		version(claude.Program), cmp.Or(claude.AutoUpdate, "unknown"), marked(claude.Model, "model not reported"), marked(claude.Effort, noEffort))
}

func codexRow(codex agent.Codex) string {
	if !codex.Installed {
		return "not installed"
	}
	running := codex.Model.Source == agent.Running || codex.Effort.Source == agent.Running
	show, mark := marked, ""
	if !running {
		show, mark = plain, " (configured)" // one mark does for all
	}
	parts := []string{version(codex.Program)}
	if running && codex.Config != agent.ConfigRead {
		parts = append(parts, plain(codex.Model, "model not reported"))
	}
	switch codex.Config {
	case agent.ConfigRead:
		parts = append(parts, show(codex.Model, "no model key"), show(codex.Effort, "default effort"),
			show(codex.Tier, "default tier"), "fast_mode="+show(codex.FastMode, "false")+mark)
	case agent.ConfigAbsent:
		parts = append(parts, "not configured")
	default:
		parts = append(parts, "config.toml unreadable")
	}
	return strings.Join(parts, " · ")
}

func plain(value agent.Value, unset string) string {
	return cmp.Or(term.Cut(term.Scrub(value.Text), maxValueCells), unset)
}

// marked never lets what a file says pass for what is running.
func marked(value agent.Value, unset string) string {
	if value.Source == agent.Configured {
		return plain(value, unset) + " (configured)"
	}
	return plain(value, unset)
}

func skillsRow(skills Skills) string {
	var parts []string
	for _, bucket := range skills.Buckets {
		if len(bucket.Skills) > 0 {
			parts = append(parts, fmt.Sprintf("%d %s (%s)", len(bucket.Skills), bucket.Name, term.List(bucket.Skills, maxNames)))
		}
	}
	if !skills.Known {
		parts = append(parts, "unknown")
	}
	return cmp.Or(strings.Join(parts, " + "), "none")
}

func (f *Facts) hooksRow() string {
	var parts []string
	if f.Anywhere != nil {
		parts = append(parts, f.Anywhere.Hooks.String())
	}
	for _, host := range f.Hooks.Hosts {
		parts = append(parts, host.Title+" ("+host.State+")")
	}
	if len(f.Hooks.Hosts) == 0 && !f.Hooks.Known {
		parts = append(parts, "unknown")
	}
	return cmp.Or(strings.Join(parts, ", "), "none")
}
