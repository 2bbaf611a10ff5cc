// Package pastcmd is the past commands.
package pastcmd

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/internal/past"
)

type app struct {
	*ui.App
	query  past.Query
	asJSON bool
}

// Command returns the group.
func Command(with *ui.App) *cobra.Command {
	return ui.Group(&cobra.Command{
		PersistentPreRun: with.FollowSession,

		Use:   "past",
		Short: "Find earlier sessions, from every coding agent on this machine",
		Long: `Read the transcripts that the coding agents already keep, including those from before
the install. Only what you typed and the model answered is indexed, with secrets
masked, in your cache folder. past.enabled: false turns it all off.`,
		Example: `  session-orchestrator past list
  session-orchestrator past search "refund rounding"`,
	}, (&app{App: with}).listCommand(), (&app{App: with}).searchCommand(), (&app{App: with}).showCommand(), (&app{App: with}).promptsCommand())
}

func (a *app) withFlags(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&a.query.AllProjects, "all-projects", false, "take the sessions of every project, not only of this one and its worktrees")
	ui.JSONFlag(cmd, &a.asJSON)
	return cmd
}

func (a *app) checkLimit(cmd *cobra.Command, _ []string) error {
	if cmd.Flags().Changed("limit") && a.query.Limit < 1 {
		return ui.UsageProblem(cmd, errors.New("--limit must be 1 or more"))
	}
	return nil
}

func (a *app) open() *past.Past {
	sessions := past.Open(a.Env)
	sessions.Progress, sessions.Warn = a.progress(), a.Warn
	return sessions
}

func (a *app) listCommand() *cobra.Command {
	const screenful = 20
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List this project's sessions, the newest first",
		Example: `  session-orchestrator past list
  session-orchestrator past list --all-projects --json`,
		Args: ui.Takes(), PreRunE: a.checkLimit,
		RunE: func(*cobra.Command, []string) error {
			if a.query.Limit == 0 && a.Screen.Terminal && !a.asJSON {
				a.query.Limit = screenful
			}
			sessions, total, err := a.open().List(a.query)
			switch {
			case err != nil:
				return err
			case a.asJSON:
				return a.PrintJSON(sessions)
			case total == 0:
				a.Warn(&term.Problem{What: "there are no past sessions" + a.where(), Next: a.orWider("they appear once a coding agent has kept a transcript")})
			}
			if err := a.Print(a.table(sessions)); err != nil || len(sessions) == total || !a.Screen.Terminal {
				return err
			}
			return a.Print(a.Screen.Paint(term.Faint, fmt.Sprintf("%s; see all with --limit %d", term.Count(total-len(sessions), "older session"), total)))
		},
	}
	cmd.Flags().IntVar(&a.query.Limit, "limit", 0, fmt.Sprintf("show at most this many (default: %d on a terminal, or else all)", screenful))
	return a.withFlags(cmd)
}

func (a *app) searchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "search QUERY",
		Short: "Find sessions by what you typed or the model answered",
		Example: `  session-orchestrator past search "refund rounding"
  session-orchestrator past search ECONNRESET --all-projects --limit 3 --json`,
		Args:    func(cmd *cobra.Command, args []string) error { return ui.Takes("QUERY")(cmd, args[:min(1, len(args))]) },
		PreRunE: a.checkLimit,
		RunE: func(_ *cobra.Command, args []string) error {
			a.query.Text = strings.Join(args, " ")
			sessions, err := a.open().Search(a.query)
			switch {
			case err != nil:
				return err
			case a.asJSON:
				return a.PrintJSON(sessions)
			case len(sessions) == 0:
				a.Warn(&term.Problem{What: "no session" + a.where() + " matches", Next: a.orWider("try other words")})
			}
			return a.Print(a.results(sessions))
		},
	}
	cmd.Flags().IntVar(&a.query.Limit, "limit", 10, "show at most this many")
	return a.withFlags(cmd)
}

func (a *app) showCommand() *cobra.Command {
	return a.withFlags(&cobra.Command{
		Use:   "show ID",
		Short: "Show what was said in a session, given its id or the start of it",
		Example: `  session-orchestrator past show 9fe5bb4d
  session-orchestrator past show 9fe5bb4d --json`,
		Args: ui.Takes("ID"),
		RunE: func(_ *cobra.Command, args []string) error {
			a.query.Text = args[0]
			session, err := a.open().Show(a.query)
			switch {
			case err != nil:
				return err
			case a.asJSON:
				return a.PrintJSON([]past.Session{session})
			}
			return a.Print(a.conversation(session))
		},
	})
}

func (a *app) where() string {
	if _, inProject := a.Env.Project(); a.query.AllProjects {
		return ""
	} else if inProject {
		return " in this project"
	}
	return " in this folder"
}

func (a *app) orWider(next string) string {
	if a.query.AllProjects {
		return next
	}
	return "look in the others with --all-projects"
}
