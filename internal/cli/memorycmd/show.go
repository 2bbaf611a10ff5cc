package memorycmd

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

func (a *app) showCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "show REF",
		Short:   "Show one learning in full",
		Long:    "Show one learning in full, with what became of the code that it is anchored to.\n\n" + refHelp,
		Example: "  session-orchestrator memory show 3142ec66",
		Args:    ui.Takes("REF"),
		RunE: func(_ *cobra.Command, args []string) error {
			return a.readMemory(func(view *memory.View) error {
				entry, err := view.Find(args[0])
				if err != nil {
					return err
				}
				if !asJSON {
					return a.Print(a.learningSheet(entry))
				}
				record, err := a.learningRecord(entry)
				if err != nil {
					return err
				}
				return a.PrintJSON(record)
			})
		},
	}
	ui.JSONFlag(cmd, &asJSON)
	return cmd
}

func (a *app) learningSheet(entry memory.Entry) string {
	const labelCells = len("confidence  ")
	var sheet strings.Builder
	add := func(label, text string) {
		for _, line := range store.SplitLines(text) {
			if line != "" {
				fmt.Fprintln(&sheet, a.Screen.Paint(term.Faint, term.Pad(label, labelCells))+a.hanging(term.Inert(line), labelCells))
				label = ""
			}
		}
	}
	day := func(t time.Time) string {
		if t.IsZero() {
			return ""
		}
		return t.UTC().Format(time.DateOnly)
	}
	add("id", entry.ID)
	add("subject", entry.Subject)
	add("insight", entry.Insight)
	add("evidence", entry.Evidence)
	add("type", entry.Kind())
	if entry.Pinned {
		add("scope", string(entry.Scope)+", pinned")
	} else {
		add("scope", string(entry.Scope))
	}
	add("origin", entry.Origin)
	add("confidence", strconv.FormatFloat(entry.Confidence, 'g', 3, 64))
	add("state", string(entry.State)+entry.Mark())
	for _, result := range entry.Anchors {
		add("anchor", fmt.Sprintf("%s (%s)", result.Place, result.State))
	}
	add("files", strings.Join(entry.Files, ", "))
	add("created", day(entry.Created))
	add("expires", day(entry.Expires))
	return sheet.String()
}
