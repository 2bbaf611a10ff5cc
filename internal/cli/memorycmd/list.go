package memorycmd

import (
	"errors"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

const allLearningsHelp = "include expired and retired learnings, those of confidence 0.3 or less, and those for other branches"

func (a *app) listCommand() *cobra.Command {
	var all, asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the learnings, best first",
		Example: `  session-orchestrator memory list
  session-orchestrator memory list --all --json`,
		Args: ui.Takes(),
		RunE: func(*cobra.Command, []string) error {
			return a.readMemory(func(view *memory.View) error {
				entries := view.List(all)
				switch {
				case asJSON:
					return a.printRecords(entries)
				case len(entries) > 0:
					return a.Print(a.learningsTable(entries))
				case len(view.List(true)) > 0:
					a.Warn(&term.Problem{What: "no learning is active", Next: "see the others with: session-orchestrator memory list --all"})
				case len(view.Damage().Files) == 0:
					a.Warn(&term.Problem{What: "there are no learnings yet", Next: "save one with: session-orchestrator memory add --subject S --insight I"})
				}
				return nil
			})
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, allLearningsHelp)
	ui.JSONFlag(cmd, &asJSON)
	return cmd
}

func (a *app) searchCommand() *cobra.Command {
	var all, asJSON bool
	var limit int
	cmd := &cobra.Command{
		Use:   "search QUERY",
		Short: "Find learnings by their words, identifiers or files",
		Example: `  session-orchestrator memory search "flaky test"
  session-orchestrator memory search internal/base/store/lock.go --limit 3 --json`,
		Args: func(cmd *cobra.Command, args []string) error { return ui.Takes("QUERY")(cmd, args[:min(1, len(args))]) },
		RunE: func(cmd *cobra.Command, args []string) error {
			if limit < 1 {
				return ui.UsageProblem(cmd, errors.New("--limit must be 1 or more"))
			}
			return a.readMemory(func(view *memory.View) error {
				query := strings.Join(args, " ")
				entries := view.Search(query, limit, all)
				switch {
				case asJSON:
					return a.printRecords(entries)
				case len(entries) > 0:
					return a.Print(a.searchResults(entries))
				case len(view.Search(query, 1, true)) > 0:
					a.Warn(&term.Problem{What: "no active learning matches", Next: "one that is expired or of low confidence does: add --all"})
				default:
					a.Warn(&term.Problem{What: "no learning matches", Next: "try other words, or: session-orchestrator memory list"})
				}
				return nil
			})
		},
	}
	cmd.Flags().IntVar(&limit, "limit", 10, "show at most this many")
	cmd.Flags().BoolVar(&all, "all", false, allLearningsHelp)
	ui.JSONFlag(cmd, &asJSON)
	return cmd
}

func (a *app) printRecords(entries []memory.Entry) error {
	records := make([]store.Object, len(entries))
	for i, entry := range entries {
		var err error
		if records[i], err = a.learningRecord(entry); err != nil {
			return err
		}
	}
	return a.PrintJSON(records)
}

// learningRecord scrubs for a terminal, since JSON does not escape all that can mislead one.
func (a *app) learningRecord(entry memory.Entry) (store.Object, error) {
	return entry.Record(a.forScript)
}

func (a *app) forScript(text string) string {
	if a.Screen.Terminal {
		return term.Scrub(text)
	}
	return text
}

func (a *app) learningsTable(entries []memory.Entry) string {
	rows := make([][]string, len(entries))
	for i, entry := range entries {
		rows[i] = []string{a.shortID(entry), entry.Figure(), term.Cut(term.Inert(entry.Kind()), 30), a.standing(entry), term.Cut(term.Inert(entry.Title()), 200) + a.tags(entry.Scope, entry.Pinned)}
	}
	return a.Screen.Table([]string{"ID", "CONF", "TYPE", "STATE", "SUBJECT"}, rows)
}

func (a *app) searchResults(entries []memory.Entry) string {
	results := make([]string, len(entries))
	for i, entry := range entries {
		results[i] = fmt.Sprintf("%s  %s (%s, %s, %s)", a.Screen.Paint(term.Faint, a.shortID(entry)),
			a.Screen.Paint(term.Strong, term.Cut(term.Inert(entry.Title()), 200)), entry.Figure(), term.Cut(term.Inert(entry.Kind()), 30), a.standing(entry))
		if entry.Insight != "" {
			results[i] += "\n  " + a.hanging(term.Cut(term.Inert(entry.Insight), 1200), 2)
		}
	}
	return strings.Join(results, "\n")
}

// hanging wraps text that starts at a column, at the edge of a terminal.
func (a *app) hanging(text string, column int) string {
	if a.Screen.Columns <= column {
		return text
	}
	return strings.ReplaceAll(ansi.Wrap(text, a.Screen.Columns-column, ""), "\n", "\n"+strings.Repeat(" ", column))
}

// shortID cuts a UUID to a prefix that the other commands take. A script gets all of it.
func (a *app) shortID(entry memory.Entry) string {
	id := term.Cut(term.Inert(entry.ID), 200)
	if a.Screen.Terminal && len(id) == 36 && strings.Count(id, "-") == 4 && id[8] == '-' {
		return id[:8]
	}
	return id
}

// tags tell of a learning that is not the usual kind.
func (a *app) tags(scope memory.Scope, pinned bool) (tags string) {
	if scope != memory.Project {
		tags = " [" + string(scope) + "]"
	}
	if pinned {
		tags += " [pinned]"
	}
	if tags == "" {
		return ""
	}
	return a.Screen.Paint(term.Faint, tags)
}

// standing is the one word that says most about whether to rely on a learning.
func (a *app) standing(entry memory.Entry) string {
	switch {
	case entry.State != memory.Active:
		return a.Screen.Paint(term.Faint, string(entry.State))
	case entry.Stale():
		return a.Screen.Paint(term.Warn, "stale: "+string(entry.Freshness))
	case entry.Freshness.Fresh():
		return a.Screen.Paint(term.Good, string(entry.Freshness))
	}
	return string(entry.Freshness)
}
