package memorycmd

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

func (a *app) importCommand() *cobra.Command {
	var options memory.ImportOptions
	var all, asJSON bool
	cmd := &cobra.Command{
		Use:   "import [SOURCE [PATH]]",
		Short: "Take in what another tool remembers of this project",
		Long: `Take in what another tool remembers of this project. With no SOURCE, list what there is.
The sources are ` + strings.Join(memory.ImportSources(), ", ") + `.

Each entry keeps its origin, date and files, and its secrets are masked. What a tool keeps for
you alone comes in as private. A source is only read, and importing it again adds only what is new.`,
		Example: `  session-orchestrator memory import
  session-orchestrator memory import claude --dry-run
  session-orchestrator memory import engram ~/engram-export.json`,
		ValidArgs: memory.ImportSources(),
		Args: func(cmd *cobra.Command, args []string) error {
			if all && len(args) > 0 {
				return ui.UsageProblem(cmd, errors.New("give --all or a SOURCE, and not both"))
			}
			return ui.Takes([]string{"SOURCE", "PATH"}[:min(len(args), 2)]...)(cmd, args)
		},
		RunE: func(_ *cobra.Command, args []string) error {
			remembered, err := a.store()
			if err != nil {
				return err
			}
			args = append(args, "", "")
			options.Source, options.Path = strings.ToLower(args[0]), args[1]
			listing := options.Source == "" && !all
			options.DryRun = options.DryRun || listing
			done, err := remembered.Import(options)
			if err != nil && len(done) == 0 {
				return err
			}
			reports := make([]importReport, len(done))
			for i, one := range done {
				reports[i] = reportImport(one, options.DryRun)
			}
			switch {
			case asJSON && options.Source != "":
				err = errors.Join(err, a.PrintJSON(reports[0]))
			case asJSON:
				err = errors.Join(err, a.PrintJSON(reports))
			case listing || len(done) == 0:
				err = errors.Join(err, a.Print(a.importsText(reports)))
			default:
				for _, report := range reports {
					err = errors.Join(err, a.Print(a.importText(report)))
				}
			}
			if a.warnOfImports(done) && !listing && err == nil {
				return &ui.ExitError{Status: 1}
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&options.DryRun, "dry-run", false, "show what would come in, and change nothing")
	flags.BoolVar(&all, "all", false, "import every source that is found")
	flags.BoolVar(&options.Private, "private", false, "keep all of it from the team, even from a source in the repository")
	flags.StringVar(&options.Project, "project", "", "the `NAME` that a tool for all your projects has for this one, if not its folder's")
	ui.JSONFlag(cmd, &asJSON)
	return cmd
}

type importReport struct {
	Source    string           `json:"source"`
	Paths     []string         `json:"paths"`
	DryRun    bool             `json:"dry_run"`
	Added     int              `json:"added"`
	Known     int              `json:"known"`
	Private   int              `json:"private"`
	Skipped   map[string]int   `json:"skipped"`
	Projects  []string         `json:"other_projects,omitempty"`
	Problems  []string         `json:"problems,omitempty"`
	Learnings []importedReport `json:"learnings"`
}

type importedReport struct {
	// ID is left out where no learning has it yet.
	ID      string   `json:"id,omitempty"`
	Action  string   `json:"action"`
	Scope   string   `json:"scope"`
	Type    string   `json:"type"`
	Subject string   `json:"subject"`
	Insight string   `json:"insight"`
	Origin  string   `json:"origin"`
	Created string   `json:"created_at"`
	Files   []string `json:"file_paths,omitempty"`
}

func reportImport(one memory.Import, dryRun bool) importReport {
	report := importReport{Source: one.Source, Paths: one.Paths, DryRun: dryRun, Skipped: one.Skipped, Projects: one.Projects, Learnings: []importedReport{}}
	for _, err := range slices.Concat(one.Unread, one.Faults[:min(len(one.Faults), 100)]) {
		report.Problems = append(report.Problems, err.Error())
	}
	for _, l := range one.Learnings {
		entry := importedReport{l.ID, "known", string(l.Scope), l.Type, l.Subject, l.Insight, l.Origin, store.FormatTime(l.Created), l.Files}
		if l.New {
			if entry.Action = "added"; dryRun {
				entry.ID = ""
			}
			if report.Added++; l.Scope == memory.Private {
				report.Private++
			}
		}
		report.Learnings = append(report.Learnings, entry)
	}
	report.Known = len(one.Learnings) - report.Added
	return report
}

func (a *app) importsText(reports []importReport) string {
	var rows [][]string
	news := 0
	for _, r := range reports {
		if len(r.Learnings)+len(r.Projects)+len(r.Problems) > 0 {
			rows = append(rows, []string{r.Source, strconv.Itoa(r.Added), strconv.Itoa(r.Known), a.shortPaths(r.Paths)})
			news += r.Added
		}
	}
	if len(rows) == 0 {
		return "Found nothing to import. For a source that is elsewhere: " + self.Name + " memory import SOURCE PATH"
	}
	text := a.Screen.Table([]string{"SOURCE", "NEW", "KNOWN", "WHERE"}, rows)
	if news > 0 {
		text += "Take one in with: " + self.Name + " memory import SOURCE (or --all); --dry-run shows its entries"
	}
	return text
}

func (a *app) importText(r importReport) string {
	const mostListed = 20
	verb := "imported"
	if r.DryRun {
		verb = "would import"
	}
	text := fmt.Sprintf("%s %s from %s (%s)\n", verb, term.Count(r.Added, "learning"), a.Screen.Paint(term.Strong, r.Source), a.shortPaths(r.Paths))
	var rows [][]string
	for _, l := range r.Learnings {
		if l.Action == "added" && (len(rows) < mostListed || r.DryRun) {
			rows = append(rows, []string{"  " + l.Scope, l.Type, term.Inert(l.Subject)})
		}
	}
	if text += a.Screen.Table(nil, rows); len(rows) < r.Added {
		text += fmt.Sprintf("  and %d more\n", r.Added-len(rows))
	}
	var left []string
	if r.Known > 0 {
		left = append(left, fmt.Sprintf("%d already known", r.Known))
	}
	for _, reason := range slices.Sorted(maps.Keys(r.Skipped)) {
		left = append(left, fmt.Sprintf("%d %s", r.Skipped[reason], reason))
	}
	if len(left) > 0 {
		text += "left out: " + strings.Join(left, ", ") + "\n"
	}
	if len(r.Learnings) == 0 && len(r.Projects) > 0 {
		text += "if one of these is this project, name it with --project: " + term.CutBytes(term.Scrub(term.List(r.Projects, 10)), 500)
	}
	return text
}

// shortPaths names each from the project's root, or else from the home folder.
func (a *app) shortPaths(paths []string) string {
	found, _ := a.Env.Project()
	short := make([]string, len(paths))
	for i, path := range paths {
		if rel, inside := found.Rel(found.Root, path); inside {
			path = rel
		} else if rest, ok := strings.CutPrefix(path, a.Env.Dirs.Home+string(filepath.Separator)); ok && a.Env.Dirs.Home != "" {
			path = filepath.Join("~", rest)
		}
		short[i] = term.Scrub(path)
	}
	return strings.Join(short, ", ")
}

// warnOfImports reports whether a file, or all of a source, could not be read.
func (a *app) warnOfImports(done []memory.Import) (failed bool) {
	const mostTold = 5
	for _, one := range done {
		problems := slices.Concat(one.Unread, one.Faults)
		for _, err := range problems[:min(len(problems), mostTold)] {
			a.Warn(err)
		}
		if len(problems) > mostTold {
			a.Warn(fmt.Errorf("and %d more in %s", len(problems)-mostTold, one.Source))
		}
		failed = failed || len(one.Unread) > 0 || len(one.Faults) > 0 && len(one.Learnings) == 0
	}
	return failed
}
