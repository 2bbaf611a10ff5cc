package claimscmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims/banner"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
)

// gateFlags is the flags that check, diff and status share.
type gateFlags struct {
	failOn           claims.FailOn
	layout           banner.Layout
	write, verifiers bool
}

func (g *gateFlags) readFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar((*string)(&g.failOn), "fail-on", string(claims.FailOnGating), "`WHAT` gives exit status 2: gating, warn, tamper or never")
	flags.Bool("no-ast", false, "accepted for Hibi's sake: tokens are compared, and no syntax tree is built")
}

func (g *gateFlags) allFlags(cmd *cobra.Command) {
	g.readFlags(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&g.write, "write", false, "stamp banners into stale documents, and clear them from the others")
	flags.StringVar((*string)(&g.layout), "layout", string(banner.Visible), "`HOW` a new banner shows in Markdown: visible or comment")
	flags.BoolVar(&g.verifiers, "run-verifiers", false, "run the commands stored with claims; only in a repository that you trust")
}

func (c *app) openGate(g *gateFlags) (*claims.Store, error) {
	if g.layout != "" && g.layout != banner.Visible && g.layout != banner.Comment {
		return nil, fmt.Errorf("--layout is %q, but must be one of: visible, comment", g.layout)
	}
	if err := g.failOn.Settle(); err != nil {
		return nil, err
	}
	return claims.Open(c.place)
}

func (c *app) checkCommand() *cobra.Command {
	var gate gateFlags
	cmd := c.verb(&cobra.Command{
		Use:   "check",
		Short: "Check every claim against the working tree",
		Example: `  session-orchestrator claims check
  session-orchestrator claims check --write    and stamp the stale documents`,
	}, func(cmd *cobra.Command, _ []string) error {
		opened, err := c.openGate(&gate)
		if err != nil {
			return err
		}
		return c.conclude(cmd, gate, opened, opened.Check(c.Env.Now), reportJSON{})
	})
	gate.allFlags(cmd)
	return cmd
}

func (c *app) diffCommand() *cobra.Command {
	var (
		gate  gateFlags
		since string
	)
	cmd := c.verb(&cobra.Command{
		Use:     "diff --since REF",
		Short:   "Check the claims that touch files changed since a revision",
		Example: "  session-orchestrator claims diff --since origin/main",
	}, func(cmd *cobra.Command, _ []string) error {
		if since == "" {
			return ui.UsageProblem(cmd, errors.New("--since is missing"))
		}
		opened, err := c.openGate(&gate)
		if err != nil {
			return err
		}
		changed, err := c.place.ChangedSince(cmd.Context(), since)
		if err != nil {
			return err
		}
		report := opened.Check(c.Env.Now)
		opened.Narrow(report, changed)
		return c.conclude(cmd, gate, opened, report, reportJSON{Since: since, ChangedFiles: changed})
	})
	cmd.Flags().StringVar(&since, "since", "", "the commit, branch or tag `REF` to compare with; untracked files count too")
	gate.allFlags(cmd)
	return cmd
}

func (c *app) statusCommand() *cobra.Command {
	var (
		gate gateFlags
		doc  string
	)
	cmd := c.verb(&cobra.Command{
		Use:   "status",
		Short: "Say whether one document can be trusted, or give an overview of all",
		Example: `  session-orchestrator claims status
  session-orchestrator claims status --doc CLAUDE.md`,
	}, func(cmd *cobra.Command, _ []string) error {
		opened, err := c.openGate(&gate)
		if err = errors.Join(err, c.inTree(&doc)); err != nil {
			return err
		}
		if doc == "" {
			report := opened.Check(c.Env.Now)
			value := c.reportJSON(cmd, gate, report, reportJSON{})
			return exitWith(value.ExitCode, c.answer(value, func() string { return c.view(gate).overview(report) }))
		}
		report := opened.CheckDocument(c.Env.Now, doc)
		value := c.statusJSON(cmd, gate, doc, report)
		return exitWith(value.ExitCode, c.answer(value, func() string {
			if !value.Found {
				return term.Scrub(doc) + " has no claims, so nothing is known of it."
			}
			return c.view(gate).report(report)
		}))
	})
	cmd.Flags().StringVar(&doc, "doc", "", "the document's `PATH`")
	gate.readFlags(cmd)
	return cmd
}

// conclude runs and stamps what the flags ask for, and answers.
func (c *app) conclude(cmd *cobra.Command, gate gateFlags, opened *claims.Store, report *claims.Report, value reportJSON) error {
	if gate.verifiers {
		if err := c.runVerifiers(cmd.Context(), report); err != nil {
			return err
		}
	}
	if gate.write {
		if err := opened.Stamp(report, claims.StampOptions{Layout: gate.layout, KeepEdits: gate.failOn == claims.FailOnTamper}); err != nil {
			return &term.Problem{What: "not every banner could be written: " + err.Error(), Next: "fix that, or check without --write", Err: err}
		}
	}
	for _, d := range report.Documents {
		if _, unfit := errors.AsType[*store.FileError](d.Skipped); unfit && (!d.Current() || errors.Is(d.Skipped, banner.ErrConflict)) && !store.Missing(d.Skipped) && c.wantsJSON() {
			c.Warn(fmt.Errorf("no banner was written: %w", d.Skipped))
		}
	}
	value = c.reportJSON(cmd, gate, report, value)
	return exitWith(value.ExitCode, c.answer(value, func() string { return c.view(gate).report(report) }))
}

func (c *app) runVerifiers(ctx context.Context, report *claims.Report) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	return c.place.RunVerifiers(ctx, report, claims.VerifierLimit, func(command string) {
		fmt.Fprintln(c.Err, "Running: "+term.Scrub(command))
	})
}

func exitWith(status int, err error) error {
	if err != nil || status == 0 {
		return err
	}
	return &ui.ExitError{Status: status}
}
