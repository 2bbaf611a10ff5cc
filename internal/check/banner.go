package check

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/report"
)

// What one row may take, whatever a repository holds.
const (
	maxRowBytes = 1000
	maxNames    = 30
)

// Row is a line of the banner under its title.
type Row struct{ Label, Text string }

// Rows returns the five lines of facts, scrubbed.
func (f *Facts) Rows() []Row {
	rows := []Row{{"OS", f.OS}}
	for _, a := range f.each() {
		text := "not installed"
		if a.Installed {
			text = a.row()
		}
		rows = append(rows, Row{a.Title, text})
	}
	rows = append(rows, Row{"Skills", skillsRow(f.Skills)}, Row{"Hooks", f.hooksRow()})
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
	return verdict(findings, maxBytes, "; ")
}

// VerdictInLines gives every finding a line, the first of them beside the label.
func VerdictInLines(findings []finding.Finding) string {
	return verdict(findings, math.MaxInt, "\n       ")
}

func verdict(findings []finding.Finding, maxBytes int, between string) string {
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
	return strings.Join(parts, between)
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
	return cmp.Or(strings.Join(parts, " + "), "none in this project")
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
