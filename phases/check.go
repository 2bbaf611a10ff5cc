package phases

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/check"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/probe"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/report"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
)

const (
	// briefFindings is how many findings a start spells out, on a line each.
	briefFindings = 3
	findingCells  = 300
	verdictBytes  = 3000
	seeCheck      = "run `session-orchestrator check`"
)

// checkRun is what the check phase leaves for its report. A phase that timed out may still be writing.
type checkRun struct {
	event  atomic.Pointer[report.Event]
	result atomic.Pointer[check.Result]
}

func checkPhase() phase {
	c := new(checkRun)
	return phase{name: "check", deadline: probe.Limit + 2*time.Second, run: c.run, after: c.writeReport}
}

func (c *checkRun) run(ctx context.Context, s *start) ([]block, error) {
	// Where the state folder cannot be written the session phase has said
	// so, and `check --report` gives its fallback. So those errors are dropped.
	if s.Host != "" {
		if event, err := report.Of(s.env).Begin(string(s.Source), s.env.Now); err == nil {
			c.event.Store(&event)
		}
	}
	result := check.Run(ctx, s.env, check.Options{
		Occasion: check.Start, InHook: s.Host != "", Learnings: s.learnings, History: s.history,
		Live: s.live(),
	})
	c.result.Store(&result)
	if s.env.Owner().RefreshVersions && len(all.ReadSupplies(s.env).Of(all.Folders()...)) == 0 { // or that owner.yaml may be the project's
		_ = probe.RefreshDaily(s.env) // the arrow stays as it was
	}
	blocks := s.checkBlocks(&result)
	if event := c.event.Load(); event != nil && result.Gated {
		if report.NoteGate(s.env.Dirs) == nil && event.Pending(report.Of(s.env).Ack()) {
			blocks = append(blocks, say(model, keep, report.Request(all.Call(s.env))))
		}
	}
	return blocks, nil
}

func (c *checkRun) writeReport(s *start, ended []Result) {
	event, result, failures := c.event.Load(), c.result.Load(), failuresOf(ended)
	if event == nil {
		return
	}
	banner, findings, completed := check.BannerWithoutFacts, failures, false
	if result != nil {
		banner, findings, completed = result.Banner, slices.Concat(failures, result.Findings), result.Completed && len(failures) == 0
	}
	_ = report.Of(s.env).Write(*event, banner(check.Verdict(findings, verdictBytes)), completed, s.env.Now)
}

// failuresOf puts the failed phases in the report, whose reader does not see the banner's line for them.
func failuresOf(ended []Result) []finding.Finding {
	var failures []finding.Finding
	for _, result := range ended {
		if result.Status == Failed || result.Status == TimedOut {
			failures = append(failures, finding.Finding{Text: term.Cut(result.Name+": "+result.Reason, findingCells), Fix: "run `session-orchestrator start`"})
		}
	}
	return failures
}

func (s *start) checkBlocks(result *check.Result) []block {
	findings := finding.BySeverity(result.Findings)
	pressing := slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return !f.Pressing() })
	advice := findings[len(pressing):]
	untold := slices.DeleteFunc(slices.Clone(pressing), s.memoryBannerTells)
	if reports := report.Of(s.env); !result.Full && s.Host != "" { // a person who runs start has asked
		if untold = reports.WithoutTold(untold); s.Source != Compact {
			_ = reports.NoteTold(untold) // at worst the next start tells them again
		}
	}
	var blocks []block
	switch {
	case s.Source == Compact:
	case result.Full:
		blocks = append(s.headerBlocks(result.Facts), fullCheck(result, untold), listed(rankAdvice, advice))
	case len(untold) > 0:
		blocks = append(blocks, listed(rankCheck, untold))
	}
	if len(untold) > 0 {
		blocks = append(blocks, findingsForModel(untold))
	}
	return blocks
}

func (s *start) memoryBannerTells(f finding.Finding) bool {
	return f.ID == check.LedgerUnreadable && s.env.Config().MemoryBanner
}

// fullCheck is the seven lines, which give way to one. Its verdict counts what is told elsewhere.
func fullCheck(result *check.Result, here []finding.Finding) block {
	var verdict []string
	if len(here) > 0 || len(result.Findings) == 0 {
		verdict = append(verdict, check.Verdict(here, verdictBytes))
	}
	if others := slices.DeleteFunc(slices.Clone(result.Findings), func(f finding.Finding) bool { return slices.Contains(here, f) }); len(others) > 0 {
		verdict = append(verdict, finding.Tally(others)+" ("+seeCheck+")")
	}
	whole := result.Banner(strings.Join(verdict, "; "))
	return block{reader: person, rank: rankCheck, entries: 1, text: func(kept int) string {
		if kept == 0 {
			return oneLineCheck(result.Findings)
		}
		return whole
	}}
}

func oneLineCheck(findings []finding.Finding) string {
	if len(findings) == 0 {
		return "Session check: " + finding.AllClear
	}
	return "Session check: " + finding.Tally(findings) + " (" + seeCheck + ")"
}

// listed gives the first few findings a line each. Errors and warnings never give way to less than one line.
func listed(r rank, found []finding.Finding) block {
	findings := finding.Folded(found)
	return block{reader: person, rank: r, entries: min(len(findings), briefFindings), text: func(kept int) string {
		if kept == 0 && r == rankCheck {
			return "⚠ " + oneLineCheck(found)
		}
		var lines []string
		for _, f := range findings[:kept] {
			lines = append(lines, term.Cut(f.Headline(term.Screen{}), findingCells)+" ("+f.Fix+")")
		}
		if kept < len(findings) && r == rankCheck {
			lines = append(lines, fmt.Sprintf("  and %d more (%s)", len(findings)-kept, seeCheck))
		}
		return strings.Join(lines, "\n")
	}}
}

// findingsForModel stands alone, since some hosts show the person nothing.
func findingsForModel(findings []finding.Finding) block {
	var entries [][]string
	for _, f := range findings[:min(len(findings), briefFindings)] {
		entries = append(entries, []string{"- " + term.CutBytes(f.String(), 2*findingCells)})
	}
	heading := "The session check found " + finding.Tally(findings) + " in the user's setup; `session-orchestrator check` lists all. Fix them only if asked."
	return notes(rankCheck, heading, "", entries)
}
