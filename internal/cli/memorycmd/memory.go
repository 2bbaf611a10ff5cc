// Package memorycmd holds the commands that read and change learnings.
package memorycmd

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/memory"
	"github.com/sessionorchestrator/session-orchestrator/phases"
)

type app struct{ *ui.App }

// Command returns memory, with the commands under it.
func Command(with *ui.App) *cobra.Command {
	a := &app{with}
	return ui.Group(&cobra.Command{
		PersistentPreRun: a.findProject,

		Use:   "memory",
		Short: "See and change what this project remembers",
		Example: `  session-orchestrator memory list
  session-orchestrator memory search "flaky test"`,
	}, append(a.writingCommands(),
		a.bannerCommand(), a.contextCommand(),
		a.listCommand(), a.searchCommand(), a.showCommand(), a.whyCommand(), a.historyCommand(), a.statsCommand(), a.importCommand())...)
}

func (a *app) bannerCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "banner",
		Short:   "Show what you see of memory when a session starts",
		Example: "  session-orchestrator memory banner",
		Args:    ui.Takes(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			// The context is made too, since the banner tells what did not fit in it.
			report := a.RunPhases(cmd.Context(), "memory-context", "memory-banner")
			a.explainSilence(report, report.Banner)
			if report.Banner != "" {
				for _, err := range a.Env.Config().Problems { // which at a start the check tells
					report.Banner += "\n⚠ " + term.Scrub(err.Error())
				}
			}
			return a.Print(ui.PaintBanner(a.Screen, report.Banner))
		},
	}
}

func (a *app) contextCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "context",
		Short:   "Show what the model gets of memory when a session starts",
		Example: "  session-orchestrator memory context",
		Args:    ui.Takes(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			report := a.RunPhases(cmd.Context(), "steering", "continuity", "memory-context")
			a.explainSilence(report, report.Context)
			if report.Banner != "" { // what went wrong
				fmt.Fprintln(a.Err, report.Banner)
			}
			return a.Print(report.Context)
		},
	}
}

// explainSilence tells a person, but not a script, why the last phase had nothing to show.
func (a *app) explainSilence(report phases.Report, shown string) {
	if last := report.Phases[len(report.Phases)-1]; shown == "" && a.Screen.Terminal && last.Status == phases.Skipped {
		a.Warn(errors.New("nothing to show: " + last.Reason))
	}
}

// readMemory gives the project's learnings to read, and then tells what could not be read of them.
func (a *app) readMemory(read func(*memory.View) error) error {
	remembered, err := a.store()
	if err != nil {
		return err
	}
	view := remembered.Read()
	defer view.Close()
	damage := view.Damage()
	if lines := damage.Lines; lines.Count > 0 {
		a.Warn(&term.Problem{
			What: fmt.Sprintf("%s skipped; the first is %v", term.Count(lines.Count, "unreadable line"), lines.First[0]),
			Next: "see: session-orchestrator memory stats",
		})
	}
	return errors.Join(append(damage.Files, read(view))...)
}

// store returns the memory that a command works on. Outside a project that is the user's own, if there is any.
func (a *app) store() (*memory.Store, error) {
	remembered := memory.In(a.Env)
	if _, ok := a.Env.Project(); !ok && remembered.Survey().Total() == 0 {
		return nil, &term.Problem{What: "this folder is not in a project, so it has no memory", Next: "go to a git repository, or make this one with: git init"}
	}
	return remembered, nil
}

// findProject takes the session's project, or the repository of the files that a command names.
func (a *app) findProject(cmd *cobra.Command, args []string) {
	a.FollowSession(cmd, args)
	anchors, _ := cmd.Flags().GetStringArray("anchor") // most commands have neither flag
	files, _ := cmd.Flags().GetStringArray("file")
	a.Env.FollowFiles(append(anchors, files...))
}
