package memorycmd

import (
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

func (a *app) showCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "show REF",
		Short:   "Show one learning in full",
		Long:    "Show one learning in full, with what became of the code that it is anchored to or names.\n\n" + refHelp,
		Example: "  session-orchestrator memory show 3142ec66",
		Args:    ui.Takes("REF"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.readMemory(func(view *memory.View) error {
				entry, err := view.Find(args[0])
				if err != nil {
					return err
				}
				changes := memory.In(a.Env).Changes(cmd.Context(), entry)
				if !asJSON {
					return a.Print(a.learningSheet(entry, changes))
				}
				record, err := a.recordWithChanges(entry, changes)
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

func (a *app) learningSheet(entry memory.Entry, changes []memory.CodeChange) string {
	s := sheet{app: a}
	add := s.add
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
	add("files", strings.Join(entry.Files, ", "))
	add("created", day(entry.Created))
	add("expires", day(entry.Expires))
	s.addCode(entry, changes)
	return s.String()
}
