package memorycmd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

const (
	labelCells   = len("confidence  ")
	maxDiffLines = 40
)

// A sheet is one learning's facts, each after its label.
type sheet struct {
	*app
	strings.Builder
}

func (s *sheet) add(label, text string) {
	for _, line := range store.SplitLines(text) {
		if line != "" {
			fmt.Fprintln(&s.Builder, s.Screen.Paint(term.Faint, term.Pad(label, labelCells))+s.hanging(term.Inert(line), labelCells))
			label = ""
		}
	}
}

// addCode tells what became of a learning's anchors and names, and how to settle a stale one.
func (s *sheet) addCode(entry memory.Entry, changes []memory.CodeChange) {
	for _, result := range entry.Anchors {
		s.add("anchor", fmt.Sprintf("%s (%s)", result.Place, result.State))
	}
	names := make([]string, len(entry.Names))
	for i, result := range entry.Names {
		switch names[i] = result.Name.String(); result.State {
		case anchor.Unchanged:
		case anchor.Moved:
			names[i] += " (moved to " + result.Path + ")"
		default:
			names[i] += " (" + string(result.State) + ")"
		}
	}
	s.add("watches", strings.Join(names, ", "))
	for _, change := range changes {
		s.WriteString("\n" + strings.Join(s.changeLines(change, maxDiffLines), "\n") + "\n")
	}
	if entry.Stale() && entry.State == memory.Active {
		fmt.Fprintf(&s.Builder, "\nsettle it with: %s memory confirm|edit|retire %s\n", self.Name, self.ShellWord(s.shortID(entry)))
	}
}

// changeLines are a heading and at most limit lines of code, from just before the first that differs.
func (a *app) changeLines(change memory.CodeChange, limit int) []string {
	heading := a.Screen.Paint(term.Warn, string(change.State)) + ": " + term.Inert(change.What)
	if change.Was != "" {
		heading += ", which was in " + term.Inert(change.Was)
	}
	switch {
	case change.Source != "":
		heading += a.Screen.Paint(term.Faint, " (compared with "+change.Source+")")
	case len(change.Lines) > 0:
		heading += a.Screen.Paint(term.Faint, " (as it is now; git does not have the old lines)")
	}
	code := change.Lines
	if first := slices.IndexFunc(code, func(line anchor.DiffLine) bool { return line.Mark != ' ' }); len(code) > limit && first > 1 {
		code = code[first-1:]
	}
	lines := []string{heading}
	for _, line := range code[:min(len(code), limit)] {
		text := term.Cut(term.Inert(fmt.Sprintf("  %c %s", line.Mark, strings.ReplaceAll(line.Text, "\t", "    "))), max(a.Screen.Columns-4, 76))
		switch line.Mark {
		case '-':
			text = a.Screen.Paint(term.Bad, text)
		case '+':
			text = a.Screen.Paint(term.Good, text)
		}
		lines = append(lines, text)
	}
	if len(code) > limit {
		lines = append(lines, a.Screen.Paint(term.Faint, "    and "+term.Count(len(code)-limit, "more line")))
	}
	return lines
}

// recordWithChanges gives each change's lines as a diff has them, after a mark.
func (a *app) recordWithChanges(entry memory.Entry, changes []memory.CodeChange) (store.Object, error) {
	type change struct {
		What  string       `json:"what"`
		Was   string       `json:"was_in,omitempty"`
		State anchor.State `json:"state"`
		Since string       `json:"since,omitempty"`
		Diff  []string     `json:"diff"`
	}
	record, err := a.learningRecord(entry)
	if err != nil || len(changes) == 0 {
		return record, err
	}
	all := make([]change, len(changes))
	for i, c := range changes {
		all[i] = change{a.forScript(c.What), a.forScript(c.Was), c.State, c.Source, []string{}}
		for _, line := range c.Lines {
			all[i].Diff = append(all[i].Diff, a.forScript(string(line.Mark)+line.Text))
		}
	}
	return record, record.Set("changes", all)
}
