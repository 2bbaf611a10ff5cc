package claimscmd

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/rogpeppe/go-internal/diff"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims/banner"
)

// maxChangedLines is how much of one change is shown without --explain.
const maxChangedLines = 10

// view shows claims to a person.
type view struct {
	term.Screen
	gate    gateFlags
	explain bool
}

func (c *app) view(gate gateFlags) view { return view{c.Screen, gate, c.explain} }

// report has a group for each document that there is something to say of, and then a summary.
func (w view) report(r *claims.Report) string {
	var groups []string
	for _, d := range r.Documents {
		if lines := w.document(d); lines != nil {
			groups = append(groups, strings.Join(lines, "\n"))
		}
	}
	return strings.Join(append(groups, w.summary(r)), "\n\n")
}

func (w view) document(d *claims.DocumentReport) []string {
	verdicts := slices.DeleteFunc(slices.Clone(d.Verdicts), func(v *claims.Verdict) bool {
		return !w.explain && (v.Enforcement == claims.Retired || v.Fault() == "" && v.Moved() == "")
	})
	remarks := w.remarks(d)
	if len(verdicts) == 0 && remarks == "" {
		return nil
	}
	slices.SortStableFunc(verdicts, func(a, b *claims.Verdict) int { return a.Doc.Line - b.Doc.Line })
	lines := []string{strings.TrimSpace(w.Paint(term.Strong, term.Scrub(d.Path)) + "  " + w.Paint(term.Faint, remarks))}
	for _, v := range verdicts {
		lines = append(lines, w.verdict(v)...)
	}
	return lines
}

// remarks tells of a document's lifecycle and its banner.
func (w view) remarks(d *claims.DocumentReport) string {
	var remarks []string
	if d.Lifecycle != claims.Active && d.Lifecycle != claims.Archived {
		remarks = append(remarks, string(d.Lifecycle))
	}
	if d.Tampered && !errors.Is(d.Skipped, claims.ErrTampered) {
		remarks = append(remarks, "its banner was edited by hand")
	}
	done := map[banner.Action]string{banner.Insert: "banner added", banner.Replace: "banner updated", banner.Remove: "banner removed"}
	switch {
	case done[d.Action] != "":
		remarks = append(remarks, done[d.Action])
	case d.Skipped != nil && !store.Missing(d.Skipped) && (d.Tampered || !d.Current() || errors.Is(d.Skipped, banner.ErrConflict)):
		remarks = append(remarks, "not written: "+term.Scrub(strings.TrimPrefix(d.Skipped.Error(), d.Path+": ")))
	case !w.gate.write && d.Stamped && d.Current():
		remarks = append(remarks, "its banner is out of date; clear it with: check --write")
	}
	return strings.Join(remarks, " · ")
}

func (w view) verdict(v *claims.Verdict) []string {
	facts := term.Scrub(v.ID)
	if v.Doc.Line > 0 {
		facts = fmt.Sprintf("line %d · %s", v.Doc.Line, facts)
	}
	if v.Enforcement == claims.Suggested {
		facts += " · suggested"
	}
	lines := []string{"  " + w.status(v) + "  " + w.Paint(term.Faint, facts)}
	if v.Fault() == "" && !w.explain {
		return lines
	}
	if v.Doc.State == claims.Changed {
		lines = append(lines, w.wrapped(term.Bad, "- ", v.Doc.Text()), w.wrapped(term.Good, "+ ", v.Doc.Now))
	} else {
		lines = append(lines, w.wrapped("", "", v.Sentence()))
	}
	for _, side := range v.Code {
		if !side.State.Fresh() || w.explain {
			lines = append(append(lines, "    "+w.Paint(term.Accent, term.Scrub(side.Where()))), w.change(side)...)
		}
	}
	for _, note := range v.Remarks() {
		lines = append(lines, w.wrapped(term.Faint, "", note))
	}
	return lines
}

func (w view) status(v *claims.Verdict) string {
	switch severity := w.gate.failOn.Severity(v); {
	case severity == claims.Gating:
		return w.Paint(term.Bad, "✗ "+v.Status())
	case severity == claims.Warning:
		return w.Paint(term.Warn, "! "+v.Status())
	case v.Status() == string(claims.Unchanged):
		return w.Paint(term.Good, "✓ "+v.Status())
	}
	return w.Paint(term.Faint, "· "+v.Status())
}

// wrapped sets prose as an indented paragraph.
func (w view) wrapped(style term.Style, mark, text string) string {
	text = term.Cut(term.Scrub(strings.Join(strings.Fields(text), " ")), 600)
	if w.Columns > 20 {
		text = ansi.Wrap(text, w.Columns-4-len(mark), "")
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		line = mark + line
		if style != "" {
			line = w.Paint(style, line)
		}
		lines[i] = "    " + line
	}
	return strings.Join(lines, "\n")
}

// change shows the lines in which a span of code differs from what was recorded.
func (w view) change(side claims.Side) []string {
	var changed []string
	was, now := side.AsLines()
	if side.State.Fresh() || side.State == claims.Ambiguous {
		for line := range strings.Lines(now) {
			changed = append(changed, " "+line)
		}
	} else if unified := strings.Split(string(diff.Diff("was", []byte(was), "now", []byte(now))), "\n"); len(unified) > 3 {
		changed = slices.DeleteFunc(unified[3:], func(line string) bool { return !strings.HasPrefix(line, "-") && !strings.HasPrefix(line, "+") })
	}
	var lines []string
	for i, line := range changed {
		if i == maxChangedLines && !w.explain {
			return append(lines, "    "+w.Paint(term.Faint, fmt.Sprintf("… and %s; see all with --explain", term.Count(len(changed)-i, "more line"))))
		}
		style := cmp.Or(map[byte]term.Style{'-': term.Bad, '+': term.Good}[line[0]], term.Faint)
		text := line[:1] + " " + strings.TrimRight(term.Scrub(strings.ReplaceAll(line[1:], "\t", "    ")), " ")
		lines = append(lines, "    "+w.Paint(style, term.Cut(text, 300)))
	}
	return lines
}

func (w view) summary(r *claims.Report) string {
	counts := summarize(r, w.gate.failOn)
	parts := []string{term.Count(counts.Total, "claim") + " in " + term.Count(len(r.Documents), "document")}
	if counts.Gating > 0 {
		parts = append(parts, w.Paint(term.Bad, fmt.Sprintf("%d stale", counts.Gating)))
	}
	if counts.Warning > 0 {
		parts = append(parts, w.Paint(term.Warn, term.Count(counts.Warning, "warning")))
	}
	if len(parts) == 1 {
		return parts[0] + " · " + w.Paint(term.Good, "no enforced claim is stale")
	}
	return strings.Join(parts, " · ") + "\n" +
		w.Paint(term.Faint, "Once a sentence is true again: "+claims.Command+" reanchor ID")
}

func (w view) overview(r *claims.Report) string {
	var rows [][]string
	for _, d := range r.Documents {
		state := w.Paint(term.Good, "current")
		if !d.Current() {
			state = w.Paint(term.Bad, "stale")
		}
		if d.Lifecycle != claims.Active {
			state = w.Paint(term.Warn, string(d.Lifecycle))
		}
		rows = append(rows, []string{term.Scrub(d.Path), state, strconv.Itoa(len(d.Verdicts)), strconv.Itoa(len(d.Suspects()))})
	}
	if len(rows) == 0 {
		return "There are no claims yet. Record one with: " + claims.Command + " record --help"
	}
	return w.Table([]string{"document", "state", "claims", "suspect"}, rows) + "\n" + w.summary(r)
}
