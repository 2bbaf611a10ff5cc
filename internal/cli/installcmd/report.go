package installcmd

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/install"
)

// installReport is what install or uninstall did.
type installReport struct {
	DryRun  bool            `json:"dry_run"`
	Results []installResult `json:"results"`
	// Stays lists our own folders that an uninstall leaves.
	Stays []install.Change `json:"stays,omitempty"`
}

type installResult struct {
	install.Result
	Error string `json:"error,omitempty"`
	err   error
}

func (r *installReport) add(result install.Result, err error) {
	entry := installResult{Result: result, err: err}
	if err != nil {
		entry.Error = err.Error()
	}
	r.Results = append(r.Results, entry)
}

// showInstallReport prints what was done, then what failed, which sets the exit status.
func (a *app) showInstallReport(report installReport, asJSON bool) error {
	var err error
	if asJSON {
		err = a.PrintJSON(report)
	} else {
		err = a.Print(a.installText(report))
	}
	for _, result := range report.Results {
		if result.err != nil {
			a.Warn(result.err)
			fmt.Fprint(a.Err, result.Snippet)
			err = &ui.ExitError{Status: 1}
		}
	}
	return err
}

func (a *app) installText(report installReport) string {
	var sections []string
	for _, result := range report.Results {
		if len(result.Changes) > 0 || result.Next != "" {
			sections = append(sections, a.installSection(result.Result, report.DryRun))
		}
	}
	switch {
	case slices.ContainsFunc(report.Results, func(r installResult) bool { return r.err != nil }):
	case len(sections) == 0:
		sections = append(sections, "Nothing to remove.")
	case report.DryRun:
		sections = append(sections, "This was a dry run: nothing was changed.")
	case !slices.ContainsFunc(report.Results, installResult.Changed):
		sections = append(sections, "Nothing to change.")
	}
	if slices.ContainsFunc(report.Results, installResult.Approved) && !report.DryRun {
		sections = append(sections, fmt.Sprintf("The model may now use these tools without a prompt: %s.\nAll that they do can be undone. To decline them: %s install --no-mcp",
			strings.Join(host.ServerTools, ", "), self.Name))
	}
	if len(report.Stays) > 0 {
		sections = append(sections, a.installSection(install.Result{Title: "Left on this machine, for you to delete if you wish", Changes: report.Stays}, false))
	}
	return strings.Join(sections, "\n")
}

func (a *app) installSection(result install.Result, dryRun bool) string {
	var rows [][]string
	for _, change := range result.Changes {
		rows = append(rows, []string{"", a.actionWord(change.Action, dryRun), change.What, a.homeRelative(change.Path)})
	}
	for _, backup := range append([]string{result.Backup}, result.Backups...) {
		if backup != "" {
			rows = append(rows, []string{"", a.Screen.Paint(term.Faint, "saved"), "backup", a.homeRelative(backup)})
		}
	}
	// A path is no use when it is cut, so the table gets a screen with no edge.
	text := a.Screen.Paint(term.Strong, result.Title) + "\n" + term.Screen{}.Table(nil, rows)
	if result.Next != "" && !dryRun {
		text += "  " + a.Screen.Paint(term.Accent, "Next:") + " " + term.Scrub(result.Next) + "\n"
	}
	if len(result.Steps) > 0 && !dryRun {
		text += "  " + a.Screen.Paint(term.Accent, "Next:") + "\n    " + strings.Join(result.Steps, "\n    ") + "\n"
	}
	return text
}

func (a *app) actionWord(action install.Action, dryRun bool) string {
	switch {
	case action == install.Unchanged:
		return a.Screen.Paint(term.Faint, string(action))
	case action == install.Kept:
		return a.Screen.Paint(term.Warn, string(action))
	case dryRun:
		return a.Screen.Paint(term.Good, "would be "+string(action))
	}
	return a.Screen.Paint(term.Good, string(action))
}

func (a *app) homeRelative(path string) string {
	if rest, ok := strings.CutPrefix(path, a.Env.Dirs.Home+string(filepath.Separator)); ok {
		path = "~/" + filepath.ToSlash(rest)
	}
	return term.Scrub(path)
}
