package memorycmd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

func (a *app) historyCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "history REF",
		Short:   "Show every revision of a learning, newest first",
		Long:    "Show every revision of a learning that this clone wrote or has, newest first.\n\n" + refHelp,
		Example: `  session-orchestrator memory history "package manager"`,
		Args:    ui.Takes("REF"),
		RunE: func(_ *cobra.Command, args []string) error {
			return a.readMemory(func(view *memory.View) error {
				revisions, err := view.Revisions(args[0])
				switch {
				case err != nil:
					return err
				case asJSON:
					return a.printRecords(revisions)
				}
				text := a.historyText(revisions)
				if here, err := view.Find(args[0]); err == nil && here.Insight != revisions[0].Insight {
					text += "\n" + a.Screen.Paint(term.Strong, "what counts in this checkout") + "\n  " + a.hanging(term.Inert(here.Insight), 2)
				}
				return a.Print(text)
			})
		},
	}
	ui.JSONFlag(cmd, &asJSON)
	return cmd
}

// historyText gives the words where they were first written, and with the latest revision.
func (a *app) historyText(revisions []memory.Entry) string {
	var lines []string
	for i, r := range revisions {
		when, step := "undated         ", "first known"
		if at := cmp.Or(r.Revised, r.Created); !at.IsZero() {
			when = at.UTC().Format("2006-01-02 15:04")
		}
		if i+1 < len(revisions) {
			step = stepBetween(revisions[i+1], r)
		} else if r.Revised.IsZero() || r.Revised.Equal(r.Created) {
			step = "added"
		}
		lines = append(lines, fmt.Sprintf("%s  %s  %s (%v)%s", a.Screen.Paint(term.Faint, when), term.Pad(step, len("contradicted")),
			a.Screen.Paint(term.Strong, term.Cut(term.Inert(r.Title()), 200)), r.Confidence, r.Mark()))
		if r.Insight != "" && (i == 0 || i+1 == len(revisions) || r.Insight != revisions[i+1].Insight) {
			lines = append(lines, "  "+a.hanging(term.Inert(r.Insight), 2))
		}
	}
	return strings.Join(lines, "\n")
}

func stepBetween(before, after memory.Entry) string {
	switch {
	case after.Confidence == 0 && before.Confidence > 0:
		return "retired"
	case after.Insight == "" && before.Insight != "":
		return "archived"
	case after.Confidence > 0 && before.Confidence == 0:
		return "restored"
	case after.Subject != before.Subject || after.Insight != before.Insight:
		return "reworded"
	case after.Confidence < before.Confidence:
		return "contradicted"
	case after.Pinned && !before.Pinned:
		return "pinned"
	case before.Pinned && !after.Pinned:
		return "unpinned"
	case after.Confidence == before.Confidence && !slices.Equal(after.Places(), before.Places()):
		return "re-anchored"
	}
	return "confirmed"
}
